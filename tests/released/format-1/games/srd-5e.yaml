title: Lifestyle, rests, exhaustion and a profession
doc: >-
  This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards
  of the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document.
  The SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License
  available at https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here
  as data, and the assumed params are additions.

currency: { cp: 1, sp: 10, gp: 100 }

params:
  wretched_hunger_percent:
    value: 50
    range: 0..100
    assumed: The SRD says that a wretched life brings hunger, and gives no odds.
  squalid_hunger_percent:
    value: 20
    range: 0..50
    assumed: The SRD calls a squalid life desperate, and gives it no rule.
  rest_heals_fully:
    value: true
    doc: False gives slow healing, in which hit points come only from Hit Dice.

party:
  purse: { start: 50gp, min: 0, unit: money }
  spent: { unit: money }

member:
  level: 3
  hit_die: 8
  constitution: { start: 1, doc: The modifier. }
  max_hp: hit_die + constitution + (level - 1) * (hit_die / 2 + 1 + constitution)
  exhaustion: { min: 0, max: 6 }
  hp: { start: hp_limit, min: 0, max: hp_limit }
  hit_dice: { start: level, min: 0, max: level }
  days_unfed: 0

choices:
  lifestyle:
    modest: { price: 1gp }
    wretched: { hunger: wretched_hunger_percent }
    squalid: { price: 1sp, hunger: squalid_hunger_percent }
    poor: { price: 2sp }
    comfortable: { price: 2gp }
    wealthy: { price: 4gp }
    aristocratic: { price: 10gp }
  downtime:
    rest: {}
    profession: { covers: 1gp, doc: Work pays for a modest lifestyle. }
    guild: { covers: 2gp, doc: Work through a guild or a temple pays for a comfortable one. }

formulas:
  hp_limit: if(exhaustion >= 4, max_hp / 2, max_hp)
  bill: if(lifestyle.price <= downtime.covers, 0, lifestyle.price)

rules:
  pay:
    - lifestyle = wretched if purse < bill
    - purse -= bill; spent += bill
  eat:
    doc: A character can go 3 + Constitution days without food, and at least 1.
    if: d100 <= lifestyle.hunger
    do: days_unfed += 1; exhaustion += 1 if days_unfed > max(3 + constitution, 1)
    else: days_unfed = 0
  short_rest:
    repeat: hit_dice
    while: hp < hp_limit
    do: hit_dice -= 1; hp += max(d(hit_die) + constitution, 0)
  long_rest:
    doc: It needs at least 1 hit point, and lifts exhaustion only after a meal.
    if: hp > 0
    do:
      - exhaustion -= 1 if days_unfed == 0
      - hp = hp_limit if rest_heals_fully
      - hit_dice += max(level / 2, 1)

out: exhaustion >= 6
until: all(hp == max_hp and hit_dice == level and exhaustion == 0)

metrics:
  spent: { value: spent, better: lower }
  exhaustion: { value: exhaustion, better: lower }

compare: { cost: spent, effect: days }

# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/srd-downtime.yaml
figures:
  wretched:
    days: mean 7.339874, sd 4.5627465
    finished: mean 0.977013, sd 0.149862
    out: mean 0.022021, sd 0.14675182
    out[fighter]: mean 0.007054, sd 0.08369139
    out[wizard]: mean 0.015223, sd 0.12243886
    spent: mean 0, sd 0
    exhaustion: mean 0.137587, sd 0.9143936
    exhaustion[fighter]: mean 0.04349, sd 0.50467896
    exhaustion[wizard]: mean 0.094097, sd 0.7387864
  squalid:
    days: mean 3.841317, sd 1.0144012
    finished: mean 0.999975, sd 0.00499994
    out: mean 0.000025, sd 0.00499994
    out[fighter]: mean 0.000005, sd 0.0022360636
    out[wizard]: mean 0.00002, sd 0.0044720937
    spent: mean 76.82119, sd 20.191322
    exhaustion: mean 0.00015, sd 0.02999964
    exhaustion[fighter]: mean 0.00003, sd 0.013416381
    exhaustion[wizard]: mean 0.00012, sd 0.02683256
  poor:
    days: mean 3, sd 0
    finished: mean 1, sd 0
    out: mean 0, sd 0
    out[fighter]: mean 0, sd 0
    out[wizard]: mean 0, sd 0
    spent: mean 120, sd 0
    exhaustion: mean 0, sd 0
    exhaustion[fighter]: mean 0, sd 0
    exhaustion[wizard]: mean 0, sd 0
  wealthy:
    days: mean 3, sd 0
    finished: mean 1, sd 0
    out: mean 0, sd 0
    out[fighter]: mean 0, sd 0
    out[wizard]: mean 0, sd 0
    spent: mean 2400, sd 0
    exhaustion: mean 0, sd 0
    exhaustion[fighter]: mean 0, sd 0
    exhaustion[wizard]: mean 0, sd 0
  working:
    days: mean 3, sd 0
    finished: mean 1, sd 0
    out: mean 0, sd 0
    out[fighter]: mean 0, sd 0
    out[wizard]: mean 0, sd 0
    spent: mean 0, sd 0
    exhaustion: mean 0, sd 0
    exhaustion[fighter]: mean 0, sd 0
    exhaustion[wizard]: mean 0, sd 0
scenario:
  title: Does a 5e lifestyle buy a faster recovery?
  doc: A party limps home exhausted, under rules written from the SRD 5.1 (credited in the rulebook). Is there any reason to live better than poor?
  members:
    fighter:
      level: 5
      hit_die: 10
      constitution: 2
      exhaustion: 3
      hp: 2d6
      hit_dice: 0
    wizard:
      level: 5
      hit_die: 6
      constitution: 0
      exhaustion: 2
      hp: d6
      hit_dice: 2
  plans:
    wretched:
      lifestyle: wretched
    squalid:
      lifestyle: squalid
    poor:
      lifestyle: poor
    wealthy:
      lifestyle: wealthy
    working:
      lifestyle: modest
      downtime: profession
  expect:
  - wealthy.days == poor.days
  - best(working, 1gp)
  - not frontier(squalid) and not frontier(poor) and not frontier(wealthy)
  days: 28
  runs: 1000000
  seed: 1
  set: {}
  rules:
    title: Lifestyle, rests, exhaustion and a profession
    doc: This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License available at https://creativecommons.org/licenses/by/4.0/legalcode. Its rules are restated here as data, and the assumed params are additions.
    currency:
      cp: 1
      sp: 10
      gp: 100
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
        value: 'true'
        doc: False gives slow healing, in which hit points come only from Hit Dice.
    party:
      purse:
        start: 50gp
        min: 0
        unit: money
      spent:
        unit: money
    member:
      level: 3
      hit_die: 8
      constitution:
        start: 1
        doc: The modifier.
      max_hp: hit_die + constitution + (level - 1) * (hit_die / 2 + 1 + constitution)
      exhaustion:
        min: 0
        max: 6
      hp:
        start: hp_limit
        min: 0
        max: hp_limit
      hit_dice:
        start: level
        min: 0
        max: level
      days_unfed: 0
    choices:
      lifestyle:
        modest:
          price: 1gp
        wretched:
          hunger: wretched_hunger_percent
        squalid:
          price: 1sp
          hunger: squalid_hunger_percent
        poor:
          price: 2sp
        comfortable:
          price: 2gp
        wealthy:
          price: 4gp
        aristocratic:
          price: 10gp
      downtime:
        rest: {}
        profession:
          covers: 1gp
          doc: Work pays for a modest lifestyle.
        guild:
          covers: 2gp
          doc: Work through a guild or a temple pays for a comfortable one.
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
      spent:
        value: spent
        better: lower
      exhaustion:
        value: exhaustion
        better: lower
    compare:
      cost: spent
      effect: days
# The baseline is whole.

title: My rest rules

currency: { cp: 1, sp: 10, gp: 100 } # Each coin's worth in the smallest.

params: # Numbers that you may want to change. Mark a guess with `assumed` and a `range`.
  chill_percent: { value: 10, range: 0..25, assumed: The book gives no odds. }

party: # Values that everyone shares.
  purse: { start: 20gp, min: 0, unit: money }
  paid: { unit: money }

member: # Values that each member has. They never leave their bounds.
  max_hp: 20
  hp: { start: max_hp, min: 0, max: max_hp }

choices: # What a plan picks from. The first option is the default, and a missing field is 0.
  bed:
    tent: { heals: d4, draughty: true }
    inn: { heals: 2d4, price: 5sp }

rules: # These run in order each day, for each member.
  pay:
    - bed = tent if purse < bed.price
    - purse -= bed.price; paid += bed.price
  sleep:
    roll: d6 - bed.draughty
    table:
      ..1 sleepless:
      2-5 sound: hp += bed.heals
      6+ deep: hp += bed.heals + 2
  chill:
    if: bed.draughty and d100 <= chill_percent
    do: hp -= d4

until: all(hp == max_hp) # When downtime is over.

metrics: # What is measured at the end. `days` and `finished` are built in.
  spent: { value: paid, better: lower }

compare: { cost: spent, effect: days }

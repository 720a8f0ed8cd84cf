title: Tent or inn?
rules: own-rules.yaml # The rulebook beside this file.
days: 30 # The most days played.

members: # A start may be a number or a roll.
  ranger: { hp: 5 }
  knight: { max_hp: 30, hp: 3d6 }

plans: # Each is played a million times, on the same dice.
  tent: { bed: tent }
  inn: { bed: inn }
  inn while weak: # Each morning, the first row that fits a member wins.
    - { if: 2 * hp < max_hp, bed: inn }
    - { bed: tent }

expect: # What you mean to be true. Each run says whether it is.
  - inn.days < tent.days

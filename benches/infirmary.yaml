title: Healing, a point at a time
doc: Branchy loops of varying length, and money in thousands. benches/speed/infirmary.rs holds the same rules, hard-coded.
rules:
  currency: { c: 1 }
  party:
    purse: 90000c
    paid: 0
  member:
    wounds: 0
    poison: 0
    fatigue: 0
    mended: 0
  choices:
    care:
      rest: { points: d2 }
      herbs: { price: 450c, points: d4 + 1 }
      healer: { price: 1200c, points: 2d6 }
  rules:
    pay:
      - care = rest if purse < care.price
      - purse -= care.price; paid += care.price
    heal:
      repeat: care.points
      while: wounds + poison + fatigue > 0
      do:
        if: poison > 0
        do: poison -= 1 if d6 >= 3
        else:
          if: wounds > 0 and purse >= 35
          do: wounds -= 1; mended += 1; purse -= 35; paid += 35
          else: fatigue -= 1 if fatigue > 0
    mishap:
      roll: d20
      table:
        1: poison += d4
        2-3: wounds += 2d6
        4-6: fatigue += 2
        7+:
  metrics:
    spent: { value: paid, unit: money, better: lower }
    healed: sum(mended)
  compare: { cost: spent, effect: healed }

days: 28
members:
  a: { wounds: 70, poison: 3 }
  b: { wounds: 45, fatigue: 6 }
  c: { wounds: 20, poison: 8 }
  d: { wounds: 95, fatigue: 2 }
plans:
  triage:
    - { if: wounds + poison > 15, care: healer }
    - { if: wounds + poison > 3, care: herbs }
    - { care: rest }

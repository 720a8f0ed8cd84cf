title: My game
rules:
  currency: { cp: 1, sp: 10, gp: 100 }
  party:
    purse: { start: 20gp, min: 0, unit: money }
    spent: { unit: money }
  member:
    hp: { start: 5, min: 0, max: 20 }
  metrics:
    spent: { value: spent, better: lower }
    purse: purse
    hp: hp
  compare: { cost: spent, effect: hp }
days: 7
runs: 100k
members:
  hero: {}

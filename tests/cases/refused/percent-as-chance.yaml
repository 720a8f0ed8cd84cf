# says: chance(25%)
# line: 7
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    rest: hp += 1 if 25%

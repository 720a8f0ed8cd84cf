# says: all(hp > 3)
# line: 6
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  until: hp > 3

# says: already
# line: 7
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    rest: let hp = 1

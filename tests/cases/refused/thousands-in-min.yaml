# says: 1500
# line: 7
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    luck: hp = min(hp + 1, 1,500)

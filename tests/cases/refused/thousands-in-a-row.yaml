# says: quote
# line: 7
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    luck: { roll: d2, table: { 1: hp += 1,500, 2: hp += 1 } }

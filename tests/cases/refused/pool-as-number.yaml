# says: symbol
# line: 8
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  dice: { boost: [{}, { hit: 1 }] }
  rules:
    try: hp = roll(2, boost)

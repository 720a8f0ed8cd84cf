# says: earlier
# line: 4
rules:
  member: { hp: max_hp, max_hp: 9 }

# says: needs a member
# line: 7
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    tax: { for: party, do: hp -= 1 }

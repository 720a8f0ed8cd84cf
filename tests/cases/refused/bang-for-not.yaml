# says: not x
# line: 8
rules:
  member: { hp: 0 }
  metrics: { hp: hp }
  rules:
    rest:
      if: !hp
      do: hp += 1

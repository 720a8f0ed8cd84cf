# says: whole party, who
# line: 5
rules: { party_choices: { road: [low, high] } }
plans:
  p: { who: member, road: high }

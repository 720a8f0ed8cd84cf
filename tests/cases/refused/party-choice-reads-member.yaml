# says: needs a member, sum
# line: 5
rules: { member: { hp: 0 }, party_choices: { road: [low, high] } }
plans:
  p: { if: hp > 2, road: high }

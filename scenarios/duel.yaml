title: Who should stop the bleeding?
doc: A duellist is carried off bleeding. How much does the skill of whoever attends matter?
rules: victorian
days: 63
party: { purse: £100 }
members:
  duellist: { wounds: 2, bleeding: 3 }
  second: { medicine: 1 }
plans:
  no help: { care: none }
  first aid by a friend: { care: companion }
  physician: { care: physician }
compare: { cost: spent, effect: out }
expect:
  - physician.out < first_aid_by_a_friend.out / 2
  - no_help.out > 99%
  - no_help.finished < 1%

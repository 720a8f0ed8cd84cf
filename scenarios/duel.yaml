title: Who should stop the bleeding?
doc: A duellist is carried off bleeding. How much does the skill of whoever attends matter?
rules: victorian
days: 63
party: { purse: £100 }
members:
  duellist: { wounds: 2, bleeding: 3 }
  second: { medicine: 1 }
plans:
  nobody: { care: none }
  the second: { care: companion }
  physician: { care: physician }
compare: { cost: spent, effect: out }
expect:
  - physician.out < the_second.out / 2
  - nobody.out > 99%
  - nobody.finished < 1%

title: Is a lifestyle worth its price?
doc: >-
  Two adventurers come back hurt, with money to spare. Should they live Basic, Comfortable or
  Lavish, pay by the week, or spend big only while the wounds are bad?
rules: needs
days: 28
party: { purse: £100 }
members:
  scout: { injury: 24, distress: 3, perception: 3 }
  porter: { injury: 12, hungry: 2, cooking: 4 }
plans:
  by the item: { lodging: bed }
  basic: { lifestyle: basic }
  comfortable: { lifestyle: comfortable }
  lavish: { lifestyle: lavish }
  lavish weekly: { lifestyle: lavish, billing: weekly }
  triage:
    - { if: injury > 10, lifestyle: lavish }
    - { if: injury > 0, lifestyle: basic }
    - { lodging: bed }
expect:
  - lavish.days < comfortable.days and comfortable.days < basic.days
  - frontier(lavish)
  - basic.out < 1%
  - not frontier(lavish_weekly)

title: Can a poor party work its way back to health?
doc: >-
  Two hurt adventurers have £2 between them. Is it better to spend it on rest, to live as cheaply
  as they can, or to work for a lifestyle?
rules: needs
days: 42
party: { purse: £2 }
members:
  scout: { injury: 4d6, distress: 2 }
  porter: { injury: 10 }
plans:
  rest and spend: { lifestyle: basic }
  sleep rough: { lodging: rough }
  work for a bed: { activity: work, lodging: bed }
  work for basic: { activity: work, lifestyle: basic }
expect:
  - best(work_for_basic, 10p)
  - work_for_basic.out < 1%
  - rest_and_spend.out > 10%
  - work_for_basic.net_cost < 0
  - rest_and_spend.finished < 10% and sleep_rough.finished < 10%

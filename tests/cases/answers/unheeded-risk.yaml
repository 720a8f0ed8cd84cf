rules:
  currency: { gp: 1 }
  party: { spent: { unit: money } }
  member: { wounds: { start: 3, min: 0 }, maimed: false }
  choices:
    care: { barber: { price: 1gp }, surgeon: { price: 9gp } }
  rules:
    treat: spent += care.price; wounds -= 1; maimed = true if care == barber
  until: all(wounds == 0)
  metrics:
    spent: { value: spent, better: lower }
    maimed: { value: maimed, unit: chance, better: lower }
  compare: { cost: spent, effect: days }
runs: 1000
plans:
  barber: { care: barber }
  surgeon: { care: surgeon }

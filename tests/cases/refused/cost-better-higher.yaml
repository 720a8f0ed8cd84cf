# says: cost, spent
# line: 8
rules:
  party: { purse: 50 }
  rules:
    pay: purse -= d6
  metrics:
    left: { value: purse, better: higher }
  compare: { cost: left, effect: days }

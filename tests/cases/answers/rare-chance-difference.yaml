days: 1
rules:
  party: {dead: 0}
  choices: {bed: {inn: {risk: 2}, tent: {risk: 3}}}
  rules:
    fever: dead = 1 if d1000 <= bed.risk
  metrics: {died: {value: dead, unit: chance, better: lower}}
plans: {inn: {bed: inn}, tent: {bed: tent}}
expect:
  - inn.died < tent.died

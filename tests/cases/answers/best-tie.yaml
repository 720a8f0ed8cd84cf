days: 1
rules:
  party: {c: 0, h: 0}
  choices: {bed: {a: {n: 1}, b: {n: 2}}}
  rules: {r: c += 2 * bed.n; h += bed.n}
  metrics: {cost: {value: c, better: lower}, health: h}
  compare: {cost: cost, effect: health}
plans: {a: {bed: a}, b: {bed: b}}
expect: ["best(b, 2)"]

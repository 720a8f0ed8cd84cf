title: A roll that is kept with `let` is the same on every pass of a later loop
rules:
  party: { healed: 0 }
  rules:
    treat: [let dose = d6, { repeat: d4, do: healed += dose }]
  metrics:
    squared: healed * healed
    most: { value: healed == 24, unit: chance }
days: 1

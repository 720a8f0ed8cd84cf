# says: fraction
# line: 5
rules:
  party: { x: d6 }
  rules: { r: "x = x * pow(1.15, 10)" }
  metrics: { x: x }

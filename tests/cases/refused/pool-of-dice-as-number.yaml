# says: r.sum
# line: 5
rules:
  party: { x: 0 }
  rules: { r: x = pool(3d6) }
  metrics: { x: x }

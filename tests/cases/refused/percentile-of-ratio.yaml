# says: ratio
# line: 4
rules: { party: { x: d6 }, metrics: { r: { value: x, per: x + 1 } } }
expect: default.r.p95 < 1

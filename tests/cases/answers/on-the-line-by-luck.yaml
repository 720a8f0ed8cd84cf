days: 1
rules: {party: {loss: 0}, rules: {rob: loss += 100 if d100 <= 2}, metrics: {lost: loss}}
expect: [default.lost > 1]

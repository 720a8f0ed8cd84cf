days: 1
rules:
  params: {odds: 1}
  party: {loss: 0}
  rules:
    fire: loss += 100000 if d100000 <= odds
  metrics: {lost: loss}
expect:
  - default.lost > 2.5

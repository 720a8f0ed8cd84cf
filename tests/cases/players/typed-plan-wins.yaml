# flags: --maximize score
# optimum: 29.9920
# reach: 29.6
rules:
  party: { a: 0, b: 0 }
  member: { gold: 0 }
  choices: { act: [labour, trade] }
  rules:
    go:
      - gold += 2 if act == labour
      - gold += if((a + b) % 7 == 0, 30, -10) if act == trade
    next: { for: party, do: a = d100; b = d100 }
  setup: { first: { for: party, do: a = d100; b = d100 } }
  metrics: { score: gold }
days: 5
runs: 20k
plans: { match: { if: (a + b) % 7 == 0, act: trade } }

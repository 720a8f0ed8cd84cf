# flags: --maximize score
# optimum: 5035
# reach: 5034.8
rules:
  member: { gold: 5000 }
  choices: { act: { idle: {}, work: { pay: 2d6 } } }
  rules: { go: gold += act.pay }
  metrics: { score: gold }
days: 5
runs: 20k

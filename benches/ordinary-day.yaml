# `commands.rs` adds a last rule, the members and the plans.
days: 28
rules:
  params: { tip: 0 }
  party: { purse: { start: 300, min: 0 } }
  member: { hp: { min: 0, max: 30 }, skill: d4 + 1, gold: 0 }
  metrics: { hp: hp, gold: gold, purse: purse }
  rules:
    pay: purse -= d4; gold += tip
    rest: hp += d6 - d6 + (d20 + skill >= 15) - (d10 == 1)

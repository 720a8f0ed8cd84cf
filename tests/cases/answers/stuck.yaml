rules: needs
days: 60
runs: 20000
party: { purse: £200 }
members:
  miller: { injury: 4, distress: 5 }
plans:
  basic: { lifestyle: basic }
  lavish: { lifestyle: lavish, activity: relax }

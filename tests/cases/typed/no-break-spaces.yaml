title: Typed
rules: needs
days: 14
runs: 20000
party:
  purse: £30
members:
  Zoë:
    injury: 3d4 + 6
    distress: 2
  porter:
    injury: 8
    distress: 2
plans:
  triage:
    - if: injury - 2 >= 8
      lifestyle: lavish
    - lifestyle: basic

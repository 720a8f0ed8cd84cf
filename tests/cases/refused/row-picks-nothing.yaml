# says: picks nothing
# line: 6
rules: needs
plans:
  triage:
    - if: injury > 3
    - lifestyle: lavish

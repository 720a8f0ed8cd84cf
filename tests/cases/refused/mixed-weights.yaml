# says: percentages
# line: 7
rules:
  formulas:
    loot:
      table:
        - { weight: 3, value: 1 }
        - { weight: 25%, value: 2 }

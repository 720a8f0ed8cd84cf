# says: only the last
# line: 8
rules:
  party: { x: 0 }
  rules:
    r:
      cases:
        - { do: x = 1 }
        - { if: day > 1, do: x = 2 }

title: A row that leaves a value alone does not clamp it, though its bound has just moved
rules:
  party: { cap: 5, held: { start: 5, max: cap }, seen: 0 }
  rules:
    shift:
      for: party
      do:
        - cap = 1
        - roll: d5
          table: { 1: held += 1, 2: seen += 0, 3: seen += 0, 4: seen += 0, 5: seen += 0 }
        - seen = held
  metrics: { seen: seen, held: held }
days: 1

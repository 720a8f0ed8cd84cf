# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.1.0
source: ../../scenarios/spellings.yaml
figures:
  barn:
    days: mean 6, sd 0
    finished: mean 0, sd 0
    out: mean 0.656, sd 0.47515985
    out[member]: mean 0.656, sd 0.47515985
    spent: mean 1137.556, sd 231.6007
    debt: mean 1000, sd 0
    hits: mean 10.158, sd 2.178396
    hits[member]: mean 10.158, sd 2.178396
    found: mean 661.237, sd 204.35759
    found[member]: mean 661.237, sd 204.35759
    healed: mean 12.6705, sd 3.5701964
    healed[member]: mean 12.6705, sd 3.5701964
    each: mean 93.456, sd 21.84055
  inn:
    days: mean 6, sd 0
    finished: mean 0, sd 0
    out: mean 0.656, sd 0.47515985
    out[member]: mean 0.656, sd 0.47515985
    spent: mean 1166.9995, sd 232.4919
    debt: mean 1000, sd 0
    hits: mean 10.158, sd 2.178396
    hits[member]: mean 10.158, sd 2.178396
    found: mean 661.237, sd 204.35759
    found[member]: mean 661.237, sd 204.35759
    healed: mean 12.6705, sd 3.5701964
    healed[member]: mean 12.6705, sd 3.5701964
    each: mean 96.005, sd 22.4758
scenario:
  title: Spellings from books
  days: 6
  runs: 2000
  plans:
    barn:
      bed: barn
    inn:
      bed: inn
  seed: 1
  set: {}
  expect: []
  rules:
    currency:
      cp: 1
      sp: 10
      gp: 100
    params:
      fee: 2gp
      rate: 10
    party:
      spent:
        unit: money
      debt:
        start: 10gp
        unit: money
    member:
      hp: 3
      hits: 0
      found:
        unit: money
      healed: 0
    choices:
      bed:
        barn:
          cost_gp: 1
          tip: (5 cp)
        inn:
          cost_gp: 3
          tip: 2 sp/day
    formulas:
      windfall:
        table:
        - weight: 15%
          value: 1d4+1 gp
        - weight: 5%
          value: 2.500 gp
    rules:
      sleep: spent += bed.cost_gp + bed.tip; healed += d4
      board: spent += 4 sp/day
      haggle: spent += fee - 20%
      luck: |
        hits += 1 if d100 <= 35%
        hits += 1 if 10d6>4
        hits += 1 if chance(15) and (day == 1 or 2)
        found += windfall + 2-12
      hurt: hp -= d2 - 1
      interest:
        for: party
        do: debt += debt * (rate / 100)
      rent:
        for: party
        do: spent += 1 gp and 5 sp
    out: hp <= 0
    metrics:
      spent:
        value: spent
        better: lower
      debt: debt
      hits: hits
      found: found
      healed: healed
      each: spent / sum(healed)
    compare:
      cost: spent
      effect: healed
# The baseline is whole.

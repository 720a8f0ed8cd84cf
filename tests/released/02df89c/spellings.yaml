# Each of these spellings has since changed its meaning, or is refused.
title: Spellings from books
rules:
  currency: { cp: 1, sp: 10, gp: 100 }
  params: { fee: 2gp, rate: 10 }
  party: { spent: { unit: money }, debt: { start: 10gp, unit: money } }
  member: { hp: 3, hits: 0, found: { unit: money }, healed: 0 }
  choices:
    bed: beds.csv
  formulas:
    windfall:
      table:
        - { weight: 15%, value: 1d4+1 gp }
        - { weight: 5%, value: 2.500 gp }
  rules:
    sleep: spent += bed.cost_gp + bed.tip; healed += d4 # a comment that stays
    board: spent += 4 sp/day
    haggle: "spent += fee - 20%"
    luck: |
      hits += 1 if d100 <= 35%
      hits += 1 if 10d6>4
      hits += 1 if chance(15) and (day == 1 or 2)
      found += windfall + 2-12
    hurt: hp -= d2 - 1
    interest: { for: party, do: debt += debt * (rate / 100) }
    rent: { for: party, do: spent += 1 gp and 5 sp }
  out: hp <= 0
  metrics:
    spent: { value: spent, better: lower }
    debt: debt
    hits: hits
    found: found
    healed: healed
    each: spent / sum(healed)
  compare: { cost: spent, effect: healed }
days: 6
runs: 2000
plans: { barn: { bed: barn }, inn: { bed: inn } }

title: A smith buys ore, forges blades and sells into a market that moves
days: 10
runs: 200k
rules:
  member:
    coin: { start: 6, min: 0, max: 24 }
    ore: { min: 0, max: 4 }
    blades: { min: 0, max: 3 }
    market: { start: 2, min: 1, max: 3 }
    fame: 0
  choices:
    work: { rest: {}, mine: {}, buy: { price: 3 }, forge: {}, masterwork: { price: 5 } }
    stall: { shut: {}, sell: {}, gift: {} }
  allowed:
    work: coin >= work.price
  rules:
    labour:
      - coin -= work.price
      - ore += d2 - 1 if work == mine
      - ore += 2 if work == buy
      - { if: work == forge and ore > 0, do: ore -= 1; blades += (d6 > 1) }
      - { if: work == masterwork and ore > 1, do: ore -= 2; fame += d6 + 5 }
    trade:
      if: blades > 0 and stall != shut
      do: blades -= 1; coin += 3 * market * (stall == sell); fame += 3 * (stall == gift)
    drift: market += d3 - 2
  metrics: { fame: fame }
members: { hero: { count: 1 } }
search: { maximize: fame }

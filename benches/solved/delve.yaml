title: A delver pushes their luck, and mends between delves
days: 12
runs: 200k
rules:
  member:
    hp: { start: 8, min: 0, max: 8 }
    depth: { min: 0, max: 4 }
    torches: { start: 2, min: 0, max: 3 }
    loot: 0
  choices:
    move: { camp: {}, search: {}, descend: {}, retreat: {} }
    light: { dark: {}, torch: {} }
  rules:
    explore:
      - let lit = light == torch and torches > 0
      - torches -= lit
      - hp += d3 - (depth > 1) if move == camp
      - { if: move == retreat, do: depth = 0; torches = 3; hp += 2 }
      - depth += 1 if move == descend
      - loot += depth * d4 + 2 * lit if move == search
      - hp -= d4 if (move == search or move == descend) and d8 + 2 * lit <= depth + 2
    fall: { if: hp == 0, do: loot -= 12; depth = 0; hp = 3 }
  metrics: { loot: loot }
members: { hero: { count: 1 } }
search: { maximize: loot }

rules:
  currency: { gp: 1 }
  params: { cold: 1 }
  party: { spent: { unit: money } }
  member: { hp: { start: 6, min: 0, max: 10 } }
  choices:
    lodging:
      ditch: { heals: 0 }
      inn: { price: 2gp, heals: d2 }
  rules:
    night: spent += lodging.price; hp += lodging.heals - cold
  out: hp == 0
  until: all(hp == 10)
  metrics: { spent: { value: spent, better: lower } }
  compare: { cost: spent, effect: days }
runs: 20000
plans:
  ditch: { lodging: ditch }
  inn: { lodging: inn }

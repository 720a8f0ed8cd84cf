# says: injry, lavsh, dyas
# line: 5
rules: needs
members:
  scout: { injry: 3 }
plans:
  rich: { lifestyle: lavsh }
runs: dyas

# says: trait
# line: 5
rules: { traits: { class: [fighter, wizard] } }
plans:
  p: { class: wizard }

# says: omens
# line: 5
rules:
  decks: { omens: [1, 2] }
  party: { x: draw(omen) }

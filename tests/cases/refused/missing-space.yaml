# says: space
# line: 5
rules: needs
members:
  scout: { injury:3 }

# says: quote
# line: 4
rules: needs
party: { purse: 5,000 }

rules: settlement
days: 21
runs: 20000
party: { purse: 40cr }
members: { knight: { hp: 3, injuries: 3 } }
plans:
  grand spa: { lodging: spa3 }
  tavern: { lodging: tavern }
  barn: { lodging: barn }

# A price list as LibreOffice saves it.
rules:
  currency: { cp: 1, gp: 100 }
  member: { spent: { unit: money } }
  choices: { lodging: sheet-ods-prices.ods }
  rules:
    sleep: spent += lodging.price
  metrics: { spent: spent }
days: 1
plans: { barn: { lodging: Barn }, room: { lodging: Café room } }

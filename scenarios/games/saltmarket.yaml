title: Saltmarket between voyages
doc: >-
  A town of our own, made to be copied. A crew sails on a raid, and then has three nights in port.
  The crew shares a lodging. Each hand takes one activity a night, and the good places fill up.
day_name: night
currency: { sp: 1 }

params:
  plunder: { value: 18sp, range: 12sp..24sp, assumed: It depends on the GM., doc: What a hand's fair raid brings in. }
  harbour_dues: { value: 12sp, doc: Paid before each voyage. }
  fright: { value: 6, range: 4..8, assumed: It depends on the GM., doc: The die of dread that a voyage adds. }

party:
  purse: { start: 50sp, min: 0, unit: money }
  spent: { unit: money }
  broke: { doc: The harbour dues went unpaid at least once. }
  glory: 0

member:
  dread: { min: 0, max: 10 }
  wounds: { min: 0, max: 6 }
  edge: { min: 0, max: 2, doc: A bonus to the next raid. }
  breakdowns: 0
  maimings: 0

traits:
  class:
    marine: { armour: 1, drilled: 2 }
    chaplain: { devout: 3 }
    smuggler: { sharp: 2 }
    cook: { hearty: 2 }

party_choices:
  lodging:
    hold: { doc: The crew sleeps aboard. }
    bunkhouse: { price: 6sp, calm: 1 }
    guesthouse: { price: 26sp, calm: 1, mend: 1 }

choices:
  activity:
    loaf: { slots: members }
    docks: { slots: 2, wage: 5sp }
    alehouse: { slots: 2, price: 4sp }
    cards: { slots: 1, price: 5sp }
    shrine: { slots: 1, price: 6sp }
    sawbones: { slots: 1, price: 11sp }
    fencing: { slots: 2, price: 10sp }

allowed:
  lodging: purse >= lodging.price
  activity: purse >= activity.price and taken(activity) < activity.slots

procedures:
  pay(amount): purse -= amount; spent += amount

adventure:
  dues:
    for: party
    do:
      - { if: purse < harbour_dues, name: in debt, do: broke = true; glory -= 3 }
      - pay(min(purse, harbour_dues))
  raid:
    - roll: 2d6 + edge - dread / 3 - wounds / 2
      table:
        10+ rich prize: glory += 2; purse += plunder * 3 / 2
        6-9 fair raid: glory += 1; purse += plunder; wounds += d2 - class.armour
        5- driven off: purse += plunder / 2; wounds += d3 + 1 - class.armour
    - edge = 0
    - dread += d(fright)
    - { if: dread == 10, name: breakdown, do: breakdowns += 1; glory -= 2; dread = 5 }
    - { if: wounds == 6, name: maimed, do: maimings += 1; glory -= 4; wounds = 2 }

rules:
  board:
    for: party
    do: pay(lodging.price)
  go_ashore:
    doc: Each hand picks in turn, and sees what those before have spent.
    do:
      - decide activity
      - pay(activity.price)
      - purse += activity.wage
  loaf: dread -= 1 if activity == loaf
  alehouse:
    if: activity == alehouse
    do:
      - dread -= d4 + class.hearty
      - roll: d6
        table: { 1 brawl: wounds += 1, 2-6 song: }
  cards:
    if: activity == cards
    do:
      roll: d6 + class.sharp
      table:
        1-3 cleaned out: dread -= 1
        4-5 even: dread -= 2; purse += activity.price
        6+ big pot: dread -= 3; purse += 3 * activity.price
  shrine: dread -= 2 + class.devout if activity == shrine
  sawbones: wounds -= d3 + 1 if activity == sawbones
  fencing: edge += 1 if activity == fencing and d6 + class.drilled >= 3
  sleep: dread -= lodging.calm; wounds -= lodging.mend

metrics:
  glory: glory
  spent: { value: spent, better: lower }
  purse: purse
  broke: { value: broke, unit: chance, better: lower }
  breakdowns: { value: breakdowns, better: lower }
  maimings: { value: maimings, better: lower }

compare: { cost: spent, effect: glory }

search:
  maximize: glory
  hides: [spent, broke, glory, breakdowns, maimings]

# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/town.yaml
figures:
  thrifty:
    days: mean 18, sd 0
    finished: mean 0, sd 0
    glory: mean -14.45426, sd 8.407057
    spent: mean 72, sd 0
    purse: mean 326.62283, sd 29.691994
    broke: mean 0, sd 0
    breakdowns: mean 1.230475, sd 0.98616993
    breakdowns[marine]: mean 0.307055, sd 0.4931566
    breakdowns[chaplain]: mean 0.30834, sd 0.49241006
    breakdowns[smuggler]: mean 0.308925, sd 0.49377277
    breakdowns[cook]: mean 0.306155, sd 0.49215376
    maimings: mean 6.682295, sd 1.3350683
    maimings[marine]: mean 0.76599, sd 0.6305088
    maimings[chaplain]: mean 1.973285, sd 0.6811928
    maimings[smuggler]: mean 1.9684, sd 0.68012774
    maimings[cook]: mean 1.97462, sd 0.6807556
  sensible:
    days: mean 18, sd 0
    finished: mean 0, sd 0
    glory: mean 20.933495, sd 6.8953714
    spent: mean 605.65082, sd 38.641136
    purse: mean 22.570195, sd 7.9718366
    broke: mean 0, sd 0
    breakdowns: mean 0.078335, sd 0.28069383
    breakdowns[marine]: mean 0.00829, sd 0.09138554
    breakdowns[chaplain]: mean 0.005705, sd 0.07551478
    breakdowns[smuggler]: mean 0.06074, sd 0.24417402
    breakdowns[cook]: mean 0.0036, sd 0.05989205
    maimings: mean 0.699605, sd 0.8857267
    maimings[marine]: mean 0.00218, sd 0.04674675
    maimings[chaplain]: mean 0.10094, sd 0.32874253
    maimings[smuggler]: mean 0.230765, sd 0.48849127
    maimings[cook]: mean 0.36572, sd 0.59359133
  careless:
    days: mean 18, sd 0
    finished: mean 0, sd 0
    glory: mean 16.99116, sd 7.955334
    spent: mean 582.483635, sd 37.334
    purse: mean 20.467755, sd 7.1120915
    broke: mean 0.295835, sd 0.45641834
    breakdowns: mean 0.11937, sd 0.34987342
    breakdowns[marine]: mean 0.01832, sd 0.13581042
    breakdowns[chaplain]: mean 0.018695, sd 0.13676839
    breakdowns[smuggler]: mean 0.061605, sd 0.24619123
    breakdowns[cook]: mean 0.02075, sd 0.14376906
    maimings: mean 1.1354, sd 1.0738401
    maimings[marine]: mean 0.00896, sd 0.09465603
    maimings[chaplain]: mean 0.18995, sd 0.44233468
    maimings[smuggler]: mean 0.370295, sd 0.59313434
    maimings[cook]: mean 0.566195, sd 0.6928424
scenario:
  title: Is every place in town worth a visit?
  doc: A crew of four makes six voyages, with three nights in port after each. How much glory does a sensible crew win, and how much does a careless one throw away?
  cycles: 6
  days: 3
  runs: 200000
  members:
    marine:
      class: marine
    chaplain:
      class: chaplain
    smuggler:
      class: smuggler
    cook:
      class: cook
  plans:
    thrifty:
      activity: loaf
    sensible:
    - if: purse >= 90sp and highest(wounds) >= 2
      lodging: guesthouse
    - if: purse >= 40sp
      lodging: bunkhouse
    - if: purse < 25sp
      activity: docks
    - if: purse < 25sp
      activity: loaf
    - if: wounds >= 3
      activity: sawbones
    - who: chaplain
      if: dread >= 3
      activity: shrine
    - who: smuggler
      if: dread >= 3
      activity: cards
    - if: dread >= 3
      activity: alehouse
    - if: edge < 2
      activity: fencing
    - activity: docks
    careless:
    - if: chance(25%)
      activity: random
    - like: sensible
  expect:
  - sensible.glory > careless.glory and careless.glory > thrifty.glory
  - sensible.broke < careless.broke
  seed: 1
  set: {}
  rules:
    title: Saltmarket between voyages
    doc: A town of our own, made to be copied. A crew sails on a raid, and then has three nights in port. The crew shares a lodging. Each hand takes one activity a night, and the good places fill up.
    day_name: night
    currency:
      sp: 1
    params:
      plunder:
        value: 18sp
        range: 12sp..24sp
        assumed: It depends on the GM.
        doc: What a hand's fair raid brings in.
      harbour_dues:
        value: 12sp
        doc: Paid before each voyage.
      fright:
        value: 6
        range: 4..8
        assumed: It depends on the GM.
        doc: The die of dread that a voyage adds.
    party:
      purse:
        start: 50sp
        min: 0
        unit: money
      spent:
        unit: money
      broke:
        doc: The harbour dues went unpaid at least once.
      glory: 0
    member:
      dread:
        min: 0
        max: 10
      wounds:
        min: 0
        max: 6
      edge:
        min: 0
        max: 2
        doc: A bonus to the next raid.
      breakdowns: 0
      maimings: 0
    traits:
      class:
        marine:
          armour: 1
          drilled: 2
        chaplain:
          devout: 3
        smuggler:
          sharp: 2
        cook:
          hearty: 2
    party_choices:
      lodging:
        hold:
          doc: The crew sleeps aboard.
        bunkhouse:
          price: 6sp
          calm: 1
        guesthouse:
          price: 26sp
          calm: 1
          mend: 1
    choices:
      activity:
        loaf:
          slots: members
        docks:
          slots: 2
          wage: 5sp
        alehouse:
          slots: 2
          price: 4sp
        cards:
          slots: 1
          price: 5sp
        shrine:
          slots: 1
          price: 6sp
        sawbones:
          slots: 1
          price: 11sp
        fencing:
          slots: 2
          price: 10sp
    allowed:
      lodging: purse >= lodging.price
      activity: purse >= activity.price and taken(activity) < activity.slots
    procedures:
      pay(amount): purse -= amount; spent += amount
    adventure:
      dues:
        for: party
        do:
        - if: purse < harbour_dues
          name: in debt
          do: broke = true; glory -= 3
        - pay(min(purse, harbour_dues))
      raid:
      - roll: 2d6 + edge - dread / 3 - wounds / 2
        table:
          10+ rich prize: glory += 2; purse += plunder * 3 / 2
          6-9 fair raid: glory += 1; purse += plunder; wounds += d2 - class.armour
          5- driven off: purse += plunder / 2; wounds += d3 + 1 - class.armour
      - edge = 0
      - dread += d(fright)
      - if: dread == 10
        name: breakdown
        do: breakdowns += 1; glory -= 2; dread = 5
      - if: wounds == 6
        name: maimed
        do: maimings += 1; glory -= 4; wounds = 2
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
          table:
            1 brawl: wounds += 1
            2-6 song: null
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
      spent:
        value: spent
        better: lower
      purse: purse
      broke:
        value: broke
        unit: chance
        better: lower
      breakdowns:
        value: breakdowns
        better: lower
      maimings:
        value: maimings
        better: lower
    compare:
      cost: spent
      effect: glory
    search:
      maximize: glory
      hides:
      - spent
      - broke
      - glory
      - breakdowns
      - maimings
# The baseline is whole.

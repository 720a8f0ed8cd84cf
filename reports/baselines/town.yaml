# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/town.yaml
figures:
  poor:
    thrifty:
      days: mean 18, sd 0
      finished: mean 0, sd 0
      glory: mean -14.45426, sd 8.407057
      spent: mean 72, sd 0
      purse: mean 231.964925, sd 25.451374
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
      glory: mean 15.090065, sd 8.019948
      spent: mean 494.27847, sd 30.398802
      purse: mean 21.000445, sd 5.587069
      broke: mean 0, sd 0
      breakdowns: mean 0.283755, sd 0.54005516
      breakdowns[marine]: mean 0.05881, sd 0.2416437
      breakdowns[chaplain]: mean 0.03158, sd 0.1779968
      breakdowns[smuggler]: mean 0.16959, sd 0.39936203
      breakdowns[cook]: mean 0.023775, sd 0.15401256
      maimings: mean 1.516545, sd 1.1702919
      maimings[marine]: mean 0.00854, sd 0.09309732
      maimings[chaplain]: mean 0.232255, sd 0.4932077
      maimings[smuggler]: mean 0.5343, sd 0.7076412
      maimings[cook]: mean 0.74145, sd 0.77498704
    careless:
      days: mean 18, sd 0
      finished: mean 0, sd 0
      glory: mean 10.718845, sd 8.754631
      spent: mean 478.949785, sd 29.846651
      purse: mean 19.716375, sd 6.6711373
      broke: mean 0.36911, sd 0.482565
      breakdowns: mean 0.37971, sd 0.6265
      breakdowns[marine]: mean 0.080435, sd 0.28177226
      breakdowns[chaplain]: mean 0.062035, sd 0.24814707
      breakdowns[smuggler]: mean 0.17373, sd 0.4027638
      breakdowns[cook]: mean 0.06351, sd 0.24989356
      maimings: mean 2.017055, sd 1.271146
      maimings[marine]: mean 0.0282, sd 0.16892277
      maimings[chaplain]: mean 0.36728, sd 0.6008804
      maimings[smuggler]: mean 0.68727, sd 0.7580784
      maimings[cook]: mean 0.934305, sd 0.8112043
  rich:
    thrifty:
      days: mean 18, sd 0
      finished: mean 0, sd 0
      glory: mean -14.45426, sd 8.407057
      spent: mean 72, sd 0
      purse: mean 542.83044, sd 39.589325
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
      glory: mean 25.71381, sd 3.3237405
      spent: mean 748.18936, sd 28.555504
      purse: mean 142.925265, sd 65.355606
      broke: mean 0, sd 0
      breakdowns: mean 0.00021, sd 0.014489891
      breakdowns[marine]: mean 0.000015, sd 0.003872964
      breakdowns[chaplain]: mean 0, sd 0
      breakdowns[smuggler]: mean 0.00018, sd 0.013415234
      breakdowns[cook]: mean 0.000015, sd 0.003872964
      maimings: mean 0.006355, sd 0.08333456
      maimings[marine]: mean 0, sd 0
      maimings[chaplain]: mean 0.000335, sd 0.018838512
      maimings[smuggler]: mean 0.00133, sd 0.036581933
      maimings[cook]: mean 0.00469, sd 0.069699556
    careless:
      days: mean 18, sd 0
      finished: mean 0, sd 0
      glory: mean 25.045295, sd 3.8487475
      spent: mean 774.92476, sd 28.47081
      purse: mean 79.67269, sd 55.03858
      broke: mean 0.01728, sd 0.13031304
      breakdowns: mean 0.00174, sd 0.0422727
      breakdowns[marine]: mean 0.00017, sd 0.01303733
      breakdowns[chaplain]: mean 0.000305, sd 0.01746163
      breakdowns[smuggler]: mean 0.000895, sd 0.030069977
      breakdowns[cook]: mean 0.00037, sd 0.019231873
      maimings: mean 0.044995, sd 0.2275098
      maimings[marine]: mean 0.000095, sd 0.009746356
      maimings[chaplain]: mean 0.00623, sd 0.07969453
      maimings[smuggler]: mean 0.012635, sd 0.11386581
      maimings[cook]: mean 0.026035, sd 0.16363774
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
  parties:
    poor:
      party:
        purse: 20sp
      set:
        plunder: 15sp
      expect: []
    rich:
      party:
        purse: 150sp
      set:
        plunder: 24sp
      expect: []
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

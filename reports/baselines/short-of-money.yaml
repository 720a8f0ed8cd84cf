# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/short-of-money.yaml
figures:
  rest and spend:
    days: mean 41.8416, sd 2.5121536
    finished: mean 0.00396, sd 0.06280384
    out: mean 0.99604, sd 0.06280384
    out[scout]: mean 0.99604, sd 0.06280384
    out[porter]: mean 0.99604, sd 0.06280384
    spent: mean 40, sd 0
    broke: mean 0.99604, sd 0.06280384
    purse: mean 0, sd 0
    healed: mean 13.815325, sd 3.25052
    healed[scout]: mean 6.925459, sd 2.358322
    healed[porter]: mean 6.889866, sd 2.2378302
    wasted: mean 0.178525, sd 0.58387685
    wasted[scout]: mean 0.070702, sd 0.43754476
    wasted[porter]: mean 0.107823, sd 0.38711414
    injury: mean 12.735411, sd 5.7544823
    injury[scout]: mean 8.320334, sd 4.631884
    injury[porter]: mean 4.415077, sd 3.411486
    distress: mean 1.679359, sd 1.1846247
    distress[scout]: mean 1.358594, sd 1.0475149
    distress[porter]: mean 0.320765, sd 0.5536254
    morbid: mean 4.456357, sd 1.7533027
    morbid[scout]: mean 2.762227, sd 1.4178685
    morbid[porter]: mean 1.69413, sd 1.0136511
    infections: mean 0.728624, sd 0.8278851
    infections[scout]: mean 0.35559, sd 0.57254004
    infections[porter]: mean 0.373034, sd 0.5979749
    minutes: mean 0, sd 0
    minutes[scout]: mean 0, sd 0
    minutes[porter]: mean 0, sd 0
    dozes: mean 0, sd 0
    dozes[scout]: mean 0, sd 0
    dozes[porter]: mean 0, sd 0
    levels: mean 0, sd 0
    levels[scout]: mean 0, sd 0
    levels[porter]: mean 0, sd 0
    deaths: mean 1.99208, sd 0.12560768
    deaths[scout]: mean 0.99604, sd 0.06280384
    deaths[porter]: mean 0.99604, sd 0.06280384
    net_cost: mean 40, sd 0
  sleep rough:
    days: mean 41.842556, sd 2.46937
    finished: mean 0.004049, sd 0.06350283
    out: mean 0.995951, sd 0.06350283
    out[scout]: mean 0.995951, sd 0.06350283
    out[porter]: mean 0.995951, sd 0.06350283
    spent: mean 38.989254, sd 0.17922767
    broke: mean 0.996418, sd 0.059742555
    purse: mean 1.010746, sd 0.17922767
    healed: mean 15.770271, sd 1.5307906
    healed[scout]: mean 7.550205, sd 0.8758814
    healed[porter]: mean 8.220066, sd 1.2557939
    wasted: mean 0.150295, sd 0.54175705
    wasted[scout]: mean 0.068317, sd 0.43451348
    wasted[porter]: mean 0.081978, sd 0.32856005
    injury: mean 11.685447, sd 5.5083203
    injury[scout]: mean 8.224997, sd 4.4850082
    injury[porter]: mean 3.46045, sd 3.19234
    distress: mean 2.055273, sd 1.3246183
    distress[scout]: mean 1.69533, sd 1.1816275
    distress[porter]: mean 0.359943, sd 0.5982043
    morbid: mean 5.595262, sd 2.0724013
    morbid[scout]: mean 3.82721, sd 1.7649432
    morbid[porter]: mean 1.768052, sd 1.0620637
    infections: mean 0.987497, sd 0.96693
    infections[scout]: mean 0.506863, sd 0.68073297
    infections[porter]: mean 0.480634, sd 0.6859996
    minutes: mean 0, sd 0
    minutes[scout]: mean 0, sd 0
    minutes[porter]: mean 0, sd 0
    dozes: mean 0, sd 0
    dozes[scout]: mean 0, sd 0
    dozes[porter]: mean 0, sd 0
    levels: mean 0, sd 0
    levels[scout]: mean 0, sd 0
    levels[porter]: mean 0, sd 0
    deaths: mean 1.991902, sd 0.12700567
    deaths[scout]: mean 0.995951, sd 0.06350283
    deaths[porter]: mean 0.995951, sd 0.06350283
    net_cost: mean 38.989254, sd 0.17922767
  work for a bed:
    days: mean 8.907292, sd 5.6503444
    finished: mean 0.98662, sd 0.11489555
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 178.14584, sd 113.00689
    broke: mean 0, sd 0
    purse: mean 75.629168, sd 22.601377
    healed: mean 24.915088, sd 4.146343
    healed[scout]: mean 14.596783, sd 3.9610476
    healed[porter]: mean 10.318305, sd 1.2153083
    wasted: mean 21.974042, sd 26.212873
    wasted[scout]: mean 6.29107, sd 9.554945
    wasted[porter]: mean 15.682972, sd 17.132643
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0.054711, sd 0.47420663
    distress[scout]: mean 0.054661, sd 0.47399092
    distress[porter]: mean 0.00005, sd 0.014491297
    morbid: mean 2.012482, sd 3.0234635
    morbid[scout]: mean 1.992096, sd 3.0168207
    morbid[porter]: mean 0.020386, sd 0.19609296
    infections: mean 0.260936, sd 0.5352595
    infections[scout]: mean 0.169661, sd 0.43432054
    infections[porter]: mean 0.091275, sd 0.31228188
    minutes: mean 0, sd 0
    minutes[scout]: mean 0, sd 0
    minutes[porter]: mean 0, sd 0
    dozes: mean 0, sd 0
    dozes[scout]: mean 0, sd 0
    dozes[porter]: mean 0, sd 0
    levels: mean 0, sd 0
    levels[scout]: mean 0, sd 0
    levels[porter]: mean 0, sd 0
    deaths: mean 0, sd 0
    deaths[scout]: mean 0, sd 0
    deaths[porter]: mean 0, sd 0
    net_cost: mean -35.629168, sd 22.601377
  work for basic:
    days: mean 5.427443, sd 1.9776459
    finished: mean 0.999828, sd 0.013113756
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 108.54886, sd 39.552917
    broke: mean 0, sd 0
    purse: mean 61.709772, sd 7.9105835
    healed: mean 24.628015, sd 3.9061224
    healed[scout]: mean 14.377602, sd 3.756544
    healed[porter]: mean 10.250413, sd 1.0629541
    wasted: mean 13.347345, sd 11.829209
    wasted[scout]: mean 4.608861, sd 5.8637576
    wasted[porter]: mean 8.738484, sd 7.724723
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0.000849, sd 0.0652402
    distress[scout]: mean 0.000849, sd 0.0652402
    distress[porter]: mean 0, sd 0
    morbid: mean 0.344235, sd 0.72439754
    morbid[scout]: mean 0.344097, sd 0.72428226
    morbid[porter]: mean 0.000138, sd 0.013037681
    infections: mean 0.178626, sd 0.43194786
    infections[scout]: mean 0.106946, sd 0.33491293
    infections[porter]: mean 0.07168, sd 0.27266473
    minutes: mean 0, sd 0
    minutes[scout]: mean 0, sd 0
    minutes[porter]: mean 0, sd 0
    dozes: mean 0, sd 0
    dozes[scout]: mean 0, sd 0
    dozes[porter]: mean 0, sd 0
    levels: mean 0, sd 0
    levels[scout]: mean 0, sd 0
    levels[porter]: mean 0, sd 0
    deaths: mean 0, sd 0
    deaths[scout]: mean 0, sd 0
    deaths[porter]: mean 0, sd 0
    net_cost: mean -21.709772, sd 7.9105835
scenario:
  title: Can a poor party work its way back to health?
  doc: Two hurt adventurers have £2 between them. Is it better to spend it on rest, to live as cheaply as they can, or to work for a lifestyle?
  days: 42
  party:
    purse: £2
  members:
    scout:
      injury: 4d6
      distress: 2
    porter:
      injury: 10
  plans:
    rest and spend:
      lifestyle: basic
    sleep rough:
      lodging: rough
    work for a bed:
      activity: work
      lodging: bed
    work for basic:
      activity: work
      lifestyle: basic
  expect:
  - best(work_for_basic, 10p)
  - work_for_basic.out < 1%
  - rest_and_spend.out > 10%
  - work_for_basic.net_cost < 0
  - rest_and_spend.finished < 10% and sleep_rough.finished < 10%
  runs: 1000000
  seed: 1
  set: {}
  rules:
    title: Food, sleep, comfort and lifestyles
    doc: 'Follows the mechanics of the Needs page of the Incunabuli playtest. Healing is counted in stitches. The page gives no rate of exchange: 20p to the pound is the only one at which each weekly price equals six daily ones. The skill check, the malus and the lethal stress come from the game''s other pages.'
    currency:
      p: 1
      £: 20
    params:
      check_target:
        value: 10
        doc: A check passes when d12 + skill - malus reaches this.
      stress_per_malus:
        value: 3
        doc: Stress for each point of malus.
      lethal_stress:
        value: 12
        doc: A member dies at this much stress.
      water:
        value: 'true'
        doc: Without it meals bought by the item count as not eaten.
      in_danger:
        value: 'false'
        doc: Each meal eaten then takes 30 minutes.
      stitches_per_stress:
        value: 4
        range: 2..8
        assumed: The game's text does not say how much injury makes a point of stress.
      meal_price:
        value: 3p
        range: 1p..5p
        assumed: The game's text prices no plain or cooked meal.
      quality_meal_price:
        value: 8p
        range: 5p..12p
        assumed: The game's text prices no quality meal.
      bed_price:
        value: 4p
        range: 2p..8p
        assumed: The game's text prices no bed.
      good_bed_price:
        value: 10p
        range: 6p..16p
        assumed: The game's text prices no good bed.
      company_price:
        value: 10p
        range: 5p..£1
        assumed: The game's text prices no company.
      wage:
        value: 12p
        range: 6p..£1
        assumed: The game's text gives no wage for a day's work.
      printed_week_prices:
        value: 'true'
        range: false..true
        assumed: The game's text promises 20% off for a week, but prints prices that are 14% off.
      comfortable_weekly_bonus:
        value: 'false'
        range: false..true
        assumed: The game's text lists 2d4+2 a week beside Comfortable's daily rate. It may be a bonus.
      cooked_stitches:
        value: 2
        range: 1..3
        assumed: The game's text does not say how much more a well-cooked meal heals.
      lifestyle_caps_comfort:
        value: 'false'
        range: false..true
        assumed: The game's text says that a lifestyle allows its comfort, which may be a gift or a cap.
      lifestyle_stacks:
        value: 'false'
        range: false..true
        assumed: The game's text does not say whether sleep heals on top of a lifestyle.
      zero_is_morbid:
        value: 'false'
        range: false..true
        assumed: The sleep table has no row for 0.
      infection_percent:
        value: 3
        range: 0..10
        assumed: The game's text gives no odds of infection.
      rough_infection_factor:
        value: 2
        range: 1..4
        assumed: The game's text does not say how much worse it is to sleep rough.
      infection_die:
        value: 6
        range: 4..10
        assumed: The game's text does not say what an infection does.
      errands_price:
        value: 0p
        range: 0p..10p
        assumed: The game's text gives errands no use. This is what a day without them costs, if anything.
      vigil_spares_infection:
        value: 'false'
        range: false..true
        assumed: The game's text ties infection to sleep, and does not say that staying up avoids it.
    party:
      purse:
        start: £10
        min: 0
        unit: money
      spent:
        min: 0
        unit: money
      wages_earned:
        min: 0
        unit: money
      broke:
        min: 0
        doc: Somebody could not pay for what was picked.
      _cooked_well: 0
    member:
      injury:
        min: 0
        unit: stitches
        doc: Stitches still needed.
      hungry:
        min: 0
      drowsy:
        min: 0
      distress:
        min: 0
      comfort:
        min: 0
        max: 3
      perception:
        min: 0
      cooking:
        min: 0
      sleep_penalty:
        min: 0
      levels_due:
        min: 0
        doc: Levels that the next sleep brings.
      dead:
        min: 0
      healed:
        min: 0
        unit: stitches
        doc: Stitches spent on injury.
      wasted:
        min: 0
        unit: stitches
        doc: Stitches left over.
      morbid:
        min: 0
        doc: Nights of morbid dreams.
      infections:
        min: 0
      minutes:
        min: 0
        unit: minutes
        doc: Time lost to naps and to meals in danger.
      dozes:
        min: 0
      levels:
        min: 0
      _meals: 0
      _prepaid: 0
      _prepaid_until: 0
    choices:
      lifestyle:
        none:
          doc: Buys meals and lodging by the item.
        basic:
          price: 10p
          week_price: £3
          comfort: 1
          stitches: 1d6
        comfortable:
          price: £1
          week_price: £6
          comfort: 2
          stitches: 2d4
        lavish:
          price: £2
          week_price: £12
          comfort: 3
          stitches: 3d4
      billing:
        daily: {}
        weekly: {}
      meals:
        two:
          count: 2
        none:
          count: 0
        one:
          count: 1
        three:
          count: 3
      fare:
        plain:
          price: meal_price
        cooked:
          price: meal_price
        quality:
          price: quality_meal_price
      lodging:
        rough: {}
        bed:
          price: bed_price
        good:
          price: good_bed_price
      night:
        sleep: {}
        vigil: {}
      activity:
        errands: {}
        relax: {}
        work: {}
      company:
        alone: {}
        paid:
          price: company_price
      nap:
        skip: {}
        take: {}
    formulas:
      stress: hungry + drowsy + ceil(injury / stitches_per_stress)
      malus: stress / stress_per_malus
      _passes(skill): d12 + skill - malus >= check_target
      _week_price: if(printed_week_prices, lifestyle.week_price, floor(7 * lifestyle.price * 80%))
    procedures:
      pay_out(amount): purse -= amount; spent += amount
      _stitch(stitches):
      - let feeding = min(stitches, hungry)
      - let healing = min(stitches - feeding, injury)
      - hungry -= feeding; injury -= healing
      - healed += healing; wasted += stitches - feeding - healing
      _nod_off:
      - let awake = true
      - repeat: 8
        while: awake
        do:
          if: not _passes(perception)
          name: nods off
          do: awake = false; dozes += 1; drowsy -= 1
    adventure:
      leave_town:
        doc: What is left of a prepaid week is forfeit.
        do: _prepaid_until = 0
    rules:
      work:
        if: activity == work
        do: purse += wage; wages_earned += wage
      pay:
        doc: A prepaid week lasts seven days, used or not. A week that is too dear is paid by the day.
        do:
        - if: lifestyle != none and not (_prepaid == place(lifestyle) and day <= _prepaid_until)
          do:
            if: billing == weekly and purse >= _week_price
            do: pay_out(_week_price); _prepaid = place(lifestyle); _prepaid_until = day + 6
            else:
              if: purse >= lifestyle.price
              do: pay_out(lifestyle.price)
              else: broke = true; lifestyle = none
        - _meals = if(lifestyle == none, meals.count, 2)
        - if: lifestyle == none
          do:
          - if: purse < _meals * fare.price
            do: broke = true; _meals = purse / fare.price
          - pay_out(_meals * fare.price)
          - if: purse >= lodging.price
            do: pay_out(lodging.price)
            else: broke = true; lodging = rough
        - if: purse >= company.price
          do: pay_out(company.price)
          else: broke = true; company = alone
        - if: errands_price > 0 and activity != errands
          do:
            if: purse >= errands_price
            do: pay_out(errands_price)
            else: broke = true; activity = errands
      cook:
        doc: The best cook makes one check for all of today's cooked meals.
        best: cooking - malus
        if: any(lifestyle == none and fare == cooked)
        do: _cooked_well = _passes(cooking)
      eat:
        doc: A lifestyle's stitches stand in for those of meals and sleep.
        do:
        - if: lifestyle == none
          do:
          - _meals = 0 if not water
          - _stitch(min(_meals, 2) * if(fare == cooked and _cooked_well, cooked_stitches, 1))
          - comfort += (_meals == 3) + (fare == quality and _meals > 0) + (lodging == good)
          else:
          - let bonus = comfortable_weekly_bonus and lifestyle == comfortable and day % 7 == 0
          - _stitch(lifestyle.stitches + if(bonus, 2d4 + 2, 0))
          - comfort += lifestyle.comfort
        - minutes += 30 * _meals if in_danger
        - comfort += (company == paid) + (activity == relax)
        - comfort = min(comfort, lifestyle.comfort) if lifestyle_caps_comfort and lifestyle != none
      nap:
        if: drowsy > 0 and (nap == take or activity == relax)
        do:
        - if: nap == take
          do: minutes += if(_passes(perception), 20, 60 * d4); drowsy -= 1
        - _nod_off if activity == relax and drowsy > 0
      dusk: hungry += max(2 - _meals, 0); drowsy += 1
      night:
        if: night == sleep
        do:
        - let sleep = d6 + comfort - distress - malus - sleep_penalty
        - comfort = 0; drowsy = 0; levels += levels_due; levels_due = 0
        - let stitches = 0
        - roll: sleep
          table:
            7+ restorative: stitches = 2; distress -= 2; comfort = 1
            5-6 restful: stitches = 2; distress -= 2
            3-4 uneasy: stitches = 1; distress -= 1
            1-2 restless: null
            0 not on the page: morbid += 1 if zero_is_morbid
            ..-1 morbid dreams: morbid += 1
        - _stitch(stitches) if lifestyle == none or lifestyle_stacks
        else: _nod_off; comfort = 0
      infection:
        doc: This is a bed's only edge over sleeping rough.
        if: (night == sleep or not vigil_spares_infection) and injury > 0 and d100 <= infection_percent * if(lifestyle == none and lodging == rough, rough_infection_factor, 1)
        do: injury += d(infection_die); distress += 1; infections += 1
      death: dead = true if stress >= lethal_stress
    out: dead
    until: all(not dead and injury + hungry + drowsy + distress == 0)
    metrics:
      spent:
        value: spent
        better: lower
      broke:
        value: broke
        unit: chance
        better: lower
      purse: purse
      healed: healed
      wasted:
        value: wasted
        better: lower
      injury:
        value: injury
        better: lower
      distress:
        value: distress
        better: lower
      morbid:
        value: morbid
        better: lower
      infections:
        value: infections
        better: lower
      minutes:
        value: minutes
        better: lower
      dozes:
        value: dozes
        better: lower
      levels: levels
      deaths:
        value: dead != 0
        better: lower
      net_cost:
        value: spent - wages_earned
        unit: money
        better: lower
        doc: What is spent, less the wages earned.
    compare:
      cost: net_cost
      effect: days
    search:
      hides:
      - wages_earned
      - healed
      - wasted
      - morbid
      - infections
      - minutes
      - dozes
      - levels
# The baseline is whole.

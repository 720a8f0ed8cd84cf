# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/needs-campaign.yaml
figures:
  basic:
    days: mean 114.80085, sd 8.304686
    finished: mean 0.99716, sd 0.05321619
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    lost: mean 0.00225, sd 0.04738101
    spent: mean 2295.99021, sd 166.03835
    broke: mean 0.00225, sd 0.04738101
    purse: mean 1701.54275, sd 298.93442
    healed: mean 574.48, sd 27.052364
    healed[scout]: mean 287.24138, sd 18.019123
    healed[porter]: mean 287.23862, sd 18.011393
    wasted: mean 229.06449, sd 46.87355
    wasted[scout]: mean 114.53447, sd 29.42714
    wasted[porter]: mean 114.53002, sd 29.380766
    injury: mean 0.00009, sd 0.023021668
    injury[scout]: mean 0.00002, sd 0.0063245553
    injury[porter]: mean 0.00007, sd 0.022135943
    distress: mean 0.02033, sd 0.39418048
    distress[scout]: mean 0.01014, sd 0.27816892
    distress[porter]: mean 0.01019, sd 0.27922562
    morbid: mean 4.51896, sd 3.983772
    morbid[scout]: mean 2.26259, sd 2.8698952
    morbid[porter]: mean 2.25637, sd 2.7997398
    infections: mean 4.2941, sd 2.1145613
    infections[scout]: mean 2.14674, sd 1.4985693
    infections[porter]: mean 2.14736, sd 1.4990022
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
    net_cost: mean 2295.99021, sd 166.03835
  comfortable:
    days: mean 78.34819, sd 4.4798274
    finished: mean 0.99526, sd 0.06868464
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    lost: mean 0.00474, sd 0.06868464
    spent: mean 3133.82536, sd 179.47736
    broke: mean 0.00474, sd 0.06868464
    purse: mean 862.49652, sd 296.19293
    healed: mean 568.86382, sd 26.018286
    healed[scout]: mean 284.44081, sd 17.35148
    healed[porter]: mean 284.42301, sd 17.40969
    wasted: mean 214.58268, sd 31.763035
    wasted[scout]: mean 107.30529, sd 22.051046
    wasted[porter]: mean 107.27739, sd 21.993633
    injury: mean 0.00785, sd 0.23901662
    injury[scout]: mean 0.00301, sd 0.12830083
    injury[porter]: mean 0.00484, sd 0.16928338
    distress: mean 0.00256, sd 0.07780429
    distress[scout]: mean 0.00124, sd 0.052330583
    distress[porter]: mean 0.00132, sd 0.056553423
    morbid: mean 0.07843, sd 0.31154406
    morbid[scout]: mean 0.03968, sd 0.22055835
    morbid[porter]: mean 0.03875, sd 0.22024742
    infections: mean 2.75219, sd 1.6746129
    infections[scout]: mean 1.37624, sd 1.1834431
    infections[porter]: mean 1.37595, sd 1.1863666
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
    net_cost: mean 3133.82536, sd 179.47736
  lavish:
    days: mean 35.02733, sd 10.511461
    finished: mean 0.10188, sd 0.30249196
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    lost: mean 0.89812, sd 0.30249196
    spent: mean 2759.46246, sd 848.2543
    broke: mean 0.89812, sd 0.30249196
    purse: mean 31.29762, sd 69.044624
    healed: mean 361.9204, sd 117.24731
    healed[scout]: mean 181.43282, sd 59.230938
    healed[porter]: mean 180.48758, sd 59.368176
    wasted: mean 157.48531, sd 49.88695
    wasted[scout]: mean 79.7168, sd 27.61916
    wasted[porter]: mean 77.76851, sd 27.749819
    injury: mean 2.57454, sd 3.9713652
    injury[scout]: mean 0.80211, sd 2.0256283
    injury[porter]: mean 1.77243, sd 3.021942
    distress: mean 0.24915, sd 0.60578704
    distress[scout]: mean 0.08251, sd 0.35389736
    distress[porter]: mean 0.16664, sd 0.48768175
    morbid: mean 0.02507, sd 0.15710424
    morbid[scout]: mean 0.00539, sd 0.07335531
    morbid[porter]: mean 0.01968, sd 0.13889885
    infections: mean 1.0665, sd 1.0386764
    infections[scout]: mean 0.52607, sd 0.7275202
    infections[porter]: mean 0.54043, sd 0.7384246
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
    net_cost: mean 2759.46246, sd 848.2543
scenario:
  title: Can a party afford its lifestyle for twenty adventures?
  doc: Each delve brings loot and wounds, and then the party rests until it is well. Which lifestyles does the loot pay for?
  cycles: 20
  days: 28
  runs: 100000
  params:
    loot:
      value: £8 10p
      range: £5..£15
      assumed: The game's text gives no loot. A delve pays from half to one and a half times this.
    wound_dice:
      value: 4
      range: 2..5
      assumed: The game's text gives no wounds. Each member needs this many d6 of stitches.
  party:
    purse: £30
  members:
    scout:
      perception: 3
    porter:
      cooking: 4
  adventure:
    plunder:
      for: party
      do: purse += loot * (d11 + 4) / 10
    wounds: injury += (wound_dice)d6; distress += d3 - 1
  lost: broke or all(out)
  plans:
    basic:
      lifestyle: basic
    comfortable:
      lifestyle: comfortable
    lavish:
      lifestyle: lavish
  expect:
  - basic.purse > basic.purse@10 + £20
  - comfortable.lost@10 < 5%
  - lavish.lost > 50%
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

# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/house-rule.yaml
figures:
  basic:
    days: mean 10.995082, sd 4.665567
    finished: mean 0.976654, sd 0.15099996
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 219.90164, sd 93.31133
    broke: mean 0, sd 0
    purse: mean 1780.09836, sd 93.31133
    healed: mean 37.056805, sd 2.1887171
    healed[scout]: mean 24.681766, sd 1.7592351
    healed[porter]: mean 12.375039, sd 1.3007514
    wasted: mean 37.884812, sd 31.540646
    wasted[scout]: mean 13.790807, sd 15.269657
    wasted[porter]: mean 24.094005, sd 17.312508
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0.098609, sd 0.67122704
    distress[scout]: mean 0.098609, sd 0.67122704
    distress[porter]: mean 0, sd 0
    morbid: mean 2.70944, sd 2.4972684
    morbid[scout]: mean 2.708952, sd 2.4971602
    morbid[porter]: mean 0.000488, sd 0.024814561
    infections: mean 0.302364, sd 0.5611812
    infections[scout]: mean 0.194959, sd 0.450764
    infections[porter]: mean 0.107405, sd 0.33373833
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
    net_cost: mean 219.90164, sd 93.31133
  basic with poultice:
    days: mean 4.551797, sd 0.7814676
    finished: mean 1, sd 0
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 128.353234, sd 20.073874
    broke: mean 0, sd 0
    purse: mean 1871.646766, sd 20.073874
    healed: mean 36.559331, sd 1.567424
    healed[scout]: mean 24.368438, sd 1.2728398
    healed[porter]: mean 12.190893, sd 0.9151774
    wasted: mean 7.99123, sd 4.5546384
    wasted[scout]: mean 1.023739, sd 1.4913154
    wasted[porter]: mean 6.967491, sd 4.095317
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0, sd 0
    distress[scout]: mean 0, sd 0
    distress[porter]: mean 0, sd 0
    morbid: mean 0.305227, sd 0.4722242
    morbid[scout]: mean 0.305227, sd 0.4722242
    morbid[porter]: mean 0, sd 0
    infections: mean 0.160064, sd 0.40171343
    infections[scout]: mean 0.105387, sd 0.32596424
    infections[porter]: mean 0.054677, sd 0.23484352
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
    net_cost: mean 128.353234, sd 20.073874
  comfortable:
    days: mean 6.413929, sd 2.0484178
    finished: mean 0.999542, sd 0.021396045
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 256.55716, sd 81.936714
    broke: mean 0, sd 0
    purse: mean 1743.44284, sd 81.936714
    healed: mean 36.694134, sd 1.7526977
    healed[scout]: mean 24.453346, sd 1.4166952
    healed[porter]: mean 12.240788, sd 1.0314088
    wasted: mean 25.4308, sd 19.769363
    wasted[scout]: mean 7.610746, sd 9.567419
    wasted[porter]: mean 17.820054, sd 11.03908
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0.002105, sd 0.10458767
    distress[scout]: mean 0.002105, sd 0.10458767
    distress[porter]: mean 0, sd 0
    morbid: mean 0.677412, sd 0.8916556
    morbid[scout]: mean 0.677412, sd 0.8916556
    morbid[porter]: mean 0, sd 0
    infections: mean 0.198614, sd 0.4491043
    infections[scout]: mean 0.129622, sd 0.36269307
    infections[porter]: mean 0.068992, sd 0.26461324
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
    net_cost: mean 256.55716, sd 81.936714
  lavish:
    days: mean 4.180464, sd 1.0576171
    finished: mean 0.999995, sd 0.0022360636
    out: mean 0, sd 0
    out[scout]: mean 0, sd 0
    out[porter]: mean 0, sd 0
    spent: mean 334.43592, sd 84.58404
    broke: mean 0.000005, sd 0.0022360636
    purse: mean 1665.56408, sd 84.58404
    healed: mean 36.41779, sd 1.348639
    healed[scout]: mean 24.281168, sd 1.1068097
    healed[porter]: mean 12.136622, sd 0.77054334
    wasted: mean 24.275234, sd 15.279246
    wasted[scout]: mean 7.063642, sd 7.390462
    wasted[porter]: mean 17.211592, sd 8.886461
    injury: mean 0, sd 0
    injury[scout]: mean 0, sd 0
    injury[porter]: mean 0, sd 0
    distress: mean 0.000022, sd 0.010295612
    distress[scout]: mean 0.000022, sd 0.010295612
    distress[porter]: mean 0, sd 0
    morbid: mean 0.090036, sd 0.2937237
    morbid[scout]: mean 0.090036, sd 0.2937237
    morbid[porter]: mean 0, sd 0
    infections: mean 0.119642, sd 0.34580907
    infections[scout]: mean 0.080415, sd 0.28334168
    infections[porter]: mean 0.039227, sd 0.19814712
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
    net_cost: mean 334.43592, sd 84.58404
scenario:
  title: What does a healer's poultice change?
  doc: 'A house rule on top of the built-in game: for 6p a day, a poultice heals a d4 of stitches and calms the patient. Does it undercut the dearer lifestyles?'
  party:
    purse: £100
  members:
    scout:
      injury: 24
      distress: 3
    porter:
      injury: 12
      hungry: 2
  plans:
    basic:
      lifestyle: basic
    basic with poultice:
      lifestyle: basic
      remedy: poultice
    comfortable:
      lifestyle: comfortable
    lavish:
      lifestyle: lavish
  expect:
  - basic_with_poultice.days < basic.days
  - frontier(lavish)
  - not frontier(basic) and not frontier(comfortable)
  days: 28
  runs: 1000000
  seed: 1
  set: {}
  rules:
    params:
      poultice_price:
        value: 6p
        range: 2p..15p
        assumed: A first guess for the house rule.
    choices:
      remedy:
        none: {}
        poultice:
          price: poultice_price
    rules:
      poultice:
        after: eat
        if: remedy == poultice and injury > 0 and purse >= remedy.price
        do:
        - let stitches = min(d4, injury)
        - pay_out(remedy.price)
        - injury -= stitches; healed += stitches; distress -= 1
    extends:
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

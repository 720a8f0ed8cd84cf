title: Is a lifestyle worth its price?
doc: Two adventurers come back hurt, with money to spare. Should they live Basic, Comfortable or Lavish, pay by the week, or spend big only while the wounds are bad?
days: 28
party:
  purse: £100
members:
  scout:
    injury: 24
    distress: 3
    perception: 3
  porter:
    injury: 12
    hungry: 2
    cooking: 4
plans:
  by the item:
    lodging: bed
  basic:
    lifestyle: basic
  comfortable:
    lifestyle: comfortable
  lavish:
    lifestyle: lavish
  lavish weekly:
    lifestyle: lavish
    billing: weekly
  triage:
  - if: injury > 10
    lifestyle: lavish
  - if: injury > 0
    lifestyle: basic
  - lodging: bed
  best 1:
  - if: distress > 1 and day > 20
    meals: three
  - if: day > 26
    meals: two
  - if: injury == 0 and hungry <= 2
    meals: none
  - if: distress > 3
    lifestyle: comfortable
    company: paid
  - if: distress > 2 and malus <= 1
    lifestyle: basic
  - if: injury <= 2
    meals: one
  - fare: cooked
    activity: work
  best 2:
  - if: distress <= 2
    lifestyle: none
  - if: distress <= 3
    lifestyle: basic
  - if: stress > 5
    lifestyle: lavish
  - if: purse <= £107 5p and stress == 0
    meals: none
  - if: injury <= 2
    meals: one
  - lifestyle: comfortable
    fare: cooked
    activity: work
  best 3:
  - if: distress <= 1
    lifestyle: none
  - if: injury > 20
    lifestyle: lavish
  - if: purse > £99 and distress == 0
    meals: two
  - if: injury <= 2
    meals: one
  - lifestyle: comfortable
    fare: cooked
    activity: work
  best 4:
  - if: distress > 0
    meals: three
  - if: distress > 1 and malus == 0
    lifestyle: comfortable
    company: paid
  - if: distress > 1
    lifestyle: lavish
  - fare: cooked
    activity: work
  best 5:
  - if: stress > 1 and day > 3
    lifestyle: lavish
  - if: stress > 2 and day > 2
    lifestyle: lavish
  - if: distress > 0 and stress <= 1
    lifestyle: comfortable
    company: paid
  - if: distress > 0
    lifestyle: lavish
  - fare: cooked
    activity: work
  best 6:
  - if: injury > 8
    lifestyle: lavish
  - who: scout
    if: injury > 3
    lifestyle: lavish
    company: alone
  - if: distress > 0
    lifestyle: comfortable
    company: paid
  - fare: cooked
    activity: work
  best 7:
  - lifestyle: lavish
expect:
- lavish.days < comfortable.days and comfortable.days < basic.days
- frontier(lavish)
- basic.out < 1%
- not frontier(lavish_weekly)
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

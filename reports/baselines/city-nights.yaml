# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/city-nights.yaml
figures:
  tavern:
    days: mean 7, sd 0
    finished: mean 0, sd 0
    spent: mean 14, sd 0
    broke: mean 0, sd 0
    purse: mean 236, sd 0
    supplies: mean 0, sd 0
    items: mean 3, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 0, sd 0
    robberies: mean 0, sd 0
    expelled: mean 0, sd 0
    hp: mean 40, sd 0
    hp[knight]: mean 20, sd 0
    hp[ranger]: mean 20, sd 0
    mp: mean 40, sd 0
    mp[knight]: mean 20, sd 0
    mp[ranger]: mean 20, sd 0
    injuries: mean 0, sd 0
    injuries[knight]: mean 0, sd 0
    injuries[ranger]: mean 0, sd 0
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[ranger]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[ranger]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[ranger]: mean 0, sd 0
  poorhouse:
    days: mean 7, sd 0
    finished: mean 0, sd 0
    spent: mean 153.29067, sd 76.37658
    broke: mean 0, sd 0
    purse: mean 96.70933, sd 76.37658
    supplies: mean 0, sd 0
    items: mean 0.626721, sd 1.0675808
    items_lost: mean 2.373279, sd 1.0675808
    ambushes: mean 0, sd 0
    robberies: mean 3.501352, sd 1.3219266
    expelled: mean 0, sd 0
    hp: mean 40, sd 0
    hp[knight]: mean 20, sd 0
    hp[ranger]: mean 20, sd 0
    mp: mean 40, sd 0
    mp[knight]: mean 20, sd 0
    mp[ranger]: mean 20, sd 0
    injuries: mean 0, sd 0
    injuries[knight]: mean 0, sd 0
    injuries[ranger]: mean 0, sd 0
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[ranger]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[ranger]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[ranger]: mean 0, sd 0
  poorhouse with a watch:
    days: mean 7, sd 0
    finished: mean 0, sd 0
    spent: mean 0, sd 0
    broke: mean 0, sd 0
    purse: mean 250, sd 0
    supplies: mean 0, sd 0
    items: mean 3, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 0, sd 0
    robberies: mean 0, sd 0
    expelled: mean 0, sd 0
    hp: mean 40, sd 0
    hp[knight]: mean 20, sd 0
    hp[ranger]: mean 20, sd 0
    mp: mean 40, sd 0
    mp[knight]: mean 20, sd 0
    mp[ranger]: mean 20, sd 0
    injuries: mean 0, sd 0
    injuries[knight]: mean 0, sd 0
    injuries[ranger]: mean 0, sd 0
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[ranger]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[ranger]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[ranger]: mean 0, sd 0
  camp and bribe:
    days: mean 7, sd 0
    finished: mean 0, sd 0
    spent: mean 217.659348, sd 35.799583
    broke: mean 0.77277, sd 0.41904262
    purse: mean 32.340652, sd 35.799583
    supplies: mean 0, sd 0
    items: mean 2.125966, sd 1.260277
    items_lost: mean 0.874034, sd 1.260277
    ambushes: mean 2.702012, sd 0.60522187
    robberies: mean 0.798092, sd 0.95544446
    expelled: mean 0, sd 0
    hp: mean 33.13232, sd 9.496771
    hp[knight]: mean 17.252928, sd 3.7987084
    hp[ranger]: mean 15.879392, sd 5.698063
    mp: mean 34.06795, sd 6.780758
    mp[knight]: mean 14.06795, sd 6.780758
    mp[ranger]: mean 20, sd 0
    injuries: mean 0, sd 0
    injuries[knight]: mean 0, sd 0
    injuries[ranger]: mean 0, sd 0
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[ranger]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[ranger]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[ranger]: mean 0, sd 0
  camp and fight:
    days: mean 7, sd 0
    finished: mean 0, sd 0
    spent: mean 14, sd 0
    broke: mean 0, sd 0
    purse: mean 236, sd 0
    supplies: mean 0, sd 0
    items: mean 3, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 2.242709, sd 0.6594799
    robberies: mean 0, sd 0
    expelled: mean 0.937035, sd 0.24290012
    hp: mean 2.233772, sd 1.684577
    hp[knight]: mean 1.170326, sd 1.111876
    hp[ranger]: mean 1.063446, sd 0.63045937
    mp: mean 25, sd 0
    mp[knight]: mean 5, sd 0
    mp[ranger]: mean 20, sd 0
    injuries: mean 3.694623, sd 1.4381384
    injuries[knight]: mean 1.613174, sd 0.81368196
    injuries[ranger]: mean 2.081449, sd 0.7517471
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[ranger]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[ranger]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[ranger]: mean 0, sd 0
scenario:
  title: Is a free bed in the city really free?
  doc: Two adventurers must pass a week in a city. What does each place to sleep cost, once thieves and the watch are counted?
  days: 7
  until: never
  set:
    city: 'true'
  party:
    purse: 250cr
    items: 3
  members:
    knight:
      hp: 12
      mp: 5
    ranger:
      hp: 8
      knack: 5
  plans:
    tavern:
      lodging: tavern
    poorhouse:
      lodging: poorhouse
    poorhouse with a watch:
    - who: ranger
      action: watch
    - lodging: poorhouse
    camp and bribe:
      lodging: camp
      caught: bribe
    camp and fight:
      lodging: camp
      caught: fight
  compare:
    cost: spent
    effect: hp
  expect:
  - poorhouse.spent > 5 * tavern.spent
  - poorhouse_with_a_watch.spent.max == 0
  - not frontier(tavern) and not frontier(poorhouse)
  - not frontier(camp_and_bribe) and not frontier(camp_and_fight)
  runs: 1000000
  seed: 1
  rules:
    title: Camps, poorhouses, taverns, hospitals and spas
    doc: 'Follows the mechanics of resting in a settlement in Last Odyssey, by Blue Phoenix Games. The camping actions come from its travel rules. Combat is not played out: a fight is a beating. There is no means test for a poorhouse, and a patron is there whenever a plan says so.'
    currency:
      cr: 1
    params:
      city:
        value: 'false'
        doc: A city or metropolis. Otherwise a village or town.
      friendly:
        value: 'true'
        doc: Where it is not nobody offers a barn or a poorhouse.
      announced:
        value: 'true'
        doc: The party has told the authorities that it is camping.
      tavern_price: 1cr
      hospital_price: 50cr
      supply_price: 1cr
      bribe_price: 100cr
      spa_factor:
        value: 5
        doc: What each of a spa's bonuses multiplies the price by.
      spa_compounds:
        value: 'true'
        range: false..true
        assumed: The game's text does not say whether the factors for several bonuses multiply or add.
      trespass_percent:
        value: 20
        range: 0..50
        assumed: The game's text gives no odds of being caught.
      trespass_fine:
        value: 5cr
        range: 1cr..20cr
        assumed: The game's text does not size the fine.
      outskirts_danger:
        value: 2
        range: 0..6
        assumed: The game's text gives the outskirts no danger.
      beating_dice:
        value: 2
        range: 1..4
        assumed: Combat is not played out.
      poorhouse_danger:
        value: 10
        range: 4..10
        assumed: The game's text gives a poorhouse no danger.
      money_theft_percent:
        value: 50
        range: 0..100
        assumed: The game's text does not say whether a thief goes for money or for items.
      needs_prior_night:
        value: 'false'
        range: false..true
        assumed: The game's text may mean that an injury heals only on a second good night running.
      hospital_restores:
        value: 'true'
        range: false..true
        assumed: The game's text does not say whether a hospital restores HP and MP.
      mend_in_full_lodging:
        value: 'true'
        range: false..true
        assumed: Full lodging offers Mend, but not the Recover action that its patient needs.
      favour_price:
        value: 0cr
        range: 0cr..20cr
        assumed: The game's text does not say what a favour owed to a patron costs in the end.
      spa_bonus_worth:
        value: 0cr
        range: 0cr..4cr
        assumed: A spa's bonuses pay off on the next adventure, which is not played.
    party:
      purse:
        start: 100cr
        min: 0
        unit: money
      supplies:
        min: 0
      items:
        min: 0
      spent:
        min: 0
        unit: money
        doc: Fines and bribes and stolen money count too.
      broke:
        min: 0
        doc: Somebody could not pay for what was picked.
      items_lost:
        min: 0
      ambushes:
        min: 0
      robberies:
        min: 0
      expelled:
        min: 0
      _promised: 0
      _unlawful_fights: 0
    member:
      max_hp:
        start: 20
        min: 0
      max_mp:
        start: 20
        min: 0
      hp:
        start: max_hp
        min: 0
        max: max_hp
      mp:
        start: max_mp
        min: 0
        max: max_mp
      injuries:
        min: 0
      knack:
        start: 1
        min: 0
        doc: A job roll passes on a d10 of this or less.
      favours:
        min: 0
        doc: Owed to a patron.
      bonus_nights:
        min: 0
        doc: A spa's bonuses for each night there.
      explored:
        min: 0
      _fed: 0
      _lodged_well: 0
    choices:
      lodging:
        tavern:
          full: 'true'
          price: tavern_price
        camp:
          doc: Uses a Supply a night.
        barn:
          simple: 'true'
        poorhouse:
          simple: 'true'
        patron:
          full: 'true'
        spa1:
          full: 'true'
          bonuses: 1
          price: _spa_price(1)
        spa2:
          full: 'true'
          bonuses: 2
          price: _spa_price(2)
        spa3:
          full: 'true'
          bonuses: 3
          price: _spa_price(3)
        hospital:
          price: hospital_price
      action:
        recover:
          in_simple: 'true'
        shelter: {}
        cook: {}
        mend:
          in_simple: 'true'
          in_full: 'true'
        watch:
          in_simple: 'true'
        hunt: {}
        gather: {}
        explore:
          in_simple: 'true'
        idle: {}
      caught:
        promise: {}
        bribe:
          price: bribe_price
        fight: {}
    formulas:
      _spa_price(bonuses): tavern_price * if(spa_compounds, pow(spa_factor, bonuses), spa_factor * bonuses)
      _job_roll: d10 <= knack
      _camping: lodging == camp
    procedures:
      pay_out(amount): purse -= amount; spent += amount
      _fight:
      - let unwatched = not any(_camping and action == watch)
      - for: member
        if: _camping
        do:
        - hp -= (beating_dice + unwatched)d6
        - if: hp == 0
          name: injured
          do: injuries += 1; hp = 1
      _rest(sheltered, fed):
      - let was_whole = hp == max_hp
      - mp += max_mp / 2 if sheltered
      - hp += max_hp / 2 if fed
      - if: sheltered and fed and action == recover
        do:
          if: was_whole
          do: mp = max_mp
          else: hp = max_hp
    rules:
      lodge:
        doc: Simple lodging is a poorhouse in a city and a barn elsewhere, whichever was picked.
        do:
        - if: expelled
          do: lodging = camp
          else:
          - if: (lodging.bonuses or lodging == hospital) and purse < lodging.price
            do: broke = true; lodging = tavern
          - if: purse < lodging.price
            do: broke = true; lodging = barn
          - if: lodging.simple or _camping and _promised
            do: lodging = barn; lodging = poorhouse if city; lodging = camp if not friendly
        - pay_out(lodging.price)
        - favours += 1 if lodging == patron
        - spent += favour_price if lodging == patron
        - spent -= lodging.bonuses * spa_bonus_worth
        - _fed = supplies > 0 or purse >= supply_price
        - if: _camping
          do:
          - broke = true if not _fed
          - pay_out(supply_price) if _fed and supplies == 0
          - supplies -= 1
          else: action = idle if not (lodging.simple and action.in_simple or lodging.full and action.in_full)
      act:
        if: action == hunt or action == gather or action == explore
        do:
        - supplies += d4 if action == hunt and _job_roll
        - items += 1 if action == gather and _job_roll
        - if: action != explore and d100 <= trespass_percent
          name: fined
          do: pay_out(min(trespass_fine, purse))
        - explored += 1 if action == explore
      ambush:
        doc: The second unlawful fight puts the party out of the city from tomorrow.
        for: party
        if: any(_camping)
        do:
        - let unlawful = (city or not announced) and not expelled
        - if: d10 <= if(unlawful, 10, outskirts_danger) / 2
          do:
          - ambushes += 1
          - if: not unlawful or _promised or any(_camping and caught == fight)
            name: fight
            do: _fight; _unlawful_fights += unlawful; expelled = true if _unlawful_fights >= 2
            else:
            - let offered = any(_camping and caught == bribe)
            - let asked = highest(if(_camping, caught.price, 0))
            - if: offered and purse >= asked
              name: bribe
              do: pay_out(asked)
              else: _promised = true; broke = true if offered
      theft:
        doc: A thief who finds none of one kind takes the other.
        for: party
        if: any(lodging == poorhouse) and not any(lodging == poorhouse and action == watch) and d10 <= poorhouse_danger / 2
        do:
        - robberies += 1
        - if: items == 0 or purse > 0 and d100 <= money_theft_percent
          do: pay_out(min(2d6 * 10cr, purse))
          else: let taken = min(d4, items); items -= taken; items_lost += taken
      heal:
      - if: _camping and _fed
        do: _rest(any(_camping and action == shelter), any(_camping and action == cook))
      - _rest(true, true) if lodging.simple
      - if: lodging.full
        do:
        - injuries -= 1 if hp == max_hp and mp == max_mp and (_lodged_well or not needs_prior_night)
        - hp = max_hp; mp = max_mp; bonus_nights += lodging.bonuses
      - if: lodging == hospital
        do:
        - injuries -= d4 + 2
        - if: hospital_restores
          do: hp = max_hp; mp = max_mp
      - _lodged_well = lodging.full or lodging == hospital
      mend:
        doc: The patient is the first other injured member who recovers in the same kind of lodging.
        if: action == mend and _job_roll
        do:
        - let mender = index; let in_full = lodging.full; let in_simple = lodging.simple
        - for: member
          best: -index
          if: index != mender and injuries > 0 and lodging.full == in_full and lodging.simple == in_simple and (action == recover or in_full and mend_in_full_lodging)
          do: injuries -= 1
    until: all(hp == max_hp and mp == max_mp and injuries == 0)
    metrics:
      spent:
        value: spent
        better: lower
      broke:
        value: broke
        unit: chance
        better: lower
      purse: purse
      supplies: supplies
      items: items
      items_lost:
        value: items_lost
        better: lower
      ambushes:
        value: ambushes
        better: lower
      robberies:
        value: robberies
        better: lower
      expelled:
        value: expelled
        better: lower
      hp: hp
      mp: mp
      injuries:
        value: injuries
        better: lower
      favours:
        value: favours
        better: lower
      bonus_nights: bonus_nights
      explored: explored
    compare:
      cost: spent
      effect: days
    search:
      forbid:
      - lodging.patron
      hides:
      - items_lost
      - ambushes
      - robberies
      - bonus_nights
      - explored
# The baseline is whole.

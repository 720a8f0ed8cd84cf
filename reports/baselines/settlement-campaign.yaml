# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/settlement-campaign.yaml
figures:
  tavern:
    days: mean 35.99451, sd 3.6219015
    finished: mean 1, sd 0
    lost: mean 0, sd 0
    spent: mean 107.98353, sd 10.865705
    broke: mean 0, sd 0
    purse: mean 761.91267, sd 66.74667
    supplies: mean 0, sd 0
    items: mean 0, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 0, sd 0
    robberies: mean 0, sd 0
    expelled: mean 0, sd 0
    hp: mean 60, sd 0
    hp[knight]: mean 20, sd 0
    hp[mage]: mean 20, sd 0
    hp[scout]: mean 20, sd 0
    mp: mean 60, sd 0
    mp[knight]: mean 20, sd 0
    mp[mage]: mean 20, sd 0
    mp[scout]: mean 20, sd 0
    injuries: mean 0, sd 0
    injuries[knight]: mean 0, sd 0
    injuries[mage]: mean 0, sd 0
    injuries[scout]: mean 0, sd 0
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[mage]: mean 0, sd 0
    favours[scout]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[mage]: mean 0, sd 0
    bonus_nights[scout]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[mage]: mean 0, sd 0
    explored[scout]: mean 0, sd 0
  hospital if bad:
    days: mean 25.47384, sd 2.9906094
    finished: mean 0.99816, sd 0.042855952
    lost: mean 0.00184, sd 0.042855952
    spent: mean 369.59486, sd 107.068306
    broke: mean 0.00184, sd 0.042855952
    purse: mean 499.55944, sd 127.02156
    supplies: mean 0, sd 0
    items: mean 0, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 0, sd 0
    robberies: mean 0, sd 0
    expelled: mean 0, sd 0
    hp: mean 60, sd 0
    hp[knight]: mean 20, sd 0
    hp[mage]: mean 20, sd 0
    hp[scout]: mean 20, sd 0
    mp: mean 60, sd 0
    mp[knight]: mean 20, sd 0
    mp[mage]: mean 20, sd 0
    mp[scout]: mean 20, sd 0
    injuries: mean 0.00618, sd 0.15633954
    injuries[knight]: mean 0.00069, sd 0.039869033
    injuries[mage]: mean 0.00154, sd 0.0649436
    injuries[scout]: mean 0.00395, sd 0.106087275
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[mage]: mean 0, sd 0
    favours[scout]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[mage]: mean 0, sd 0
    bonus_nights[scout]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[mage]: mean 0, sd 0
    explored[scout]: mean 0, sd 0
  hospital always:
    days: mean 8.10739, sd 3.4484947
    finished: mean 0.29398, sd 0.45558515
    lost: mean 0.70602, sd 0.45558515
    spent: mean 578.35983, sd 203.21797
    broke: mean 0.70602, sd 0.45558515
    purse: mean 58.16163, sd 68.53547
    supplies: mean 0, sd 0
    items: mean 0, sd 0
    items_lost: mean 0, sd 0
    ambushes: mean 0, sd 0
    robberies: mean 0, sd 0
    expelled: mean 0, sd 0
    hp: mean 60, sd 0
    hp[knight]: mean 20, sd 0
    hp[mage]: mean 20, sd 0
    hp[scout]: mean 20, sd 0
    mp: mean 59.96924, sd 0.3711539
    mp[knight]: mean 20, sd 0
    mp[mage]: mean 19.99425, sd 0.14620927
    mp[scout]: mean 19.97499, sd 0.31238675
    injuries: mean 1.7031, sd 1.5422044
    injuries[knight]: mean 0.07545, sd 0.41426924
    injuries[mage]: mean 0.49813, sd 0.9559946
    injuries[scout]: mean 1.12952, sd 1.1640697
    favours: mean 0, sd 0
    favours[knight]: mean 0, sd 0
    favours[mage]: mean 0, sd 0
    favours[scout]: mean 0, sd 0
    bonus_nights: mean 0, sd 0
    bonus_nights[knight]: mean 0, sd 0
    bonus_nights[mage]: mean 0, sd 0
    bonus_nights[scout]: mean 0, sd 0
    explored: mean 0, sd 0
    explored[knight]: mean 0, sd 0
    explored[mage]: mean 0, sd 0
    explored[scout]: mean 0, sd 0
scenario:
  title: Does the hospital eat the reward?
  doc: Three companions come back from each journey with a reward, and now and then an injury. Over twelve journeys, can they afford to have every injury treated at once?
  cycles: 12
  days: 14
  runs: 100000
  params:
    reward:
      value: 60cr
      range: 30cr..120cr
      assumed: The game's text gives no rewards. A journey pays from half to one and a half times this.
    injury_chance:
      value: 50%
      range: 20%..70%
      assumed: The game's text does not say how often a journey leaves a member with d3 injuries.
  party:
    purse: 150cr
  members:
    knight: {}
    mage: {}
    scout: {}
  adventure:
    payment:
      for: party
      do: purse += reward * (d11 + 4) / 10
    journey: hp -= 3d6; mp -= 3d6; injuries += d3 if chance(injury_chance)
  lost: broke
  plans:
    tavern:
      lodging: tavern
    hospital if bad:
    - if: injuries >= 3
      lodging: hospital
    - lodging: tavern
    hospital always:
    - if: injuries > 0
      lodging: hospital
    - lodging: tavern
  expect:
  - tavern.purse > 2 * tavern.purse@4
  - hospital_if_bad.lost < 10%
  - hospital_always.lost > 50%
  seed: 1
  set: {}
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

# The accepted balance of one scenario. `respite check --update` writes this file.
# It is whole if it has the line that says so, at its end.
format: 1
respite: 0.2.0
source: ../../scenarios/duel.yaml
figures:
  no help:
    days: mean 63, sd 0
    finished: mean 0, sd 0
    out: mean 1, sd 0
    out[duellist]: mean 1, sd 0
    out[second]: mean 0, sd 0
    spent: mean 1536, sd 0
    broke: mean 0, sd 0
    purse: mean 22464, sd 0
    wounds: mean 5, sd 0
    wounds[duellist]: mean 5, sd 0
    wounds[second]: mean 0, sd 0
    conditions: mean 0, sd 0
    conditions[duellist]: mean 0, sd 0
    conditions[second]: mean 0, sd 0
    infections: mean 0, sd 0
    infections[duellist]: mean 0, sd 0
    infections[second]: mean 0, sd 0
    side_effects: mean 0, sd 0
    side_effects[duellist]: mean 0, sd 0
    side_effects[second]: mean 0, sd 0
    addicted: mean 0, sd 0
    addicted[duellist]: mean 0, sd 0
    addicted[second]: mean 0, sd 0
    reprieves: mean 0, sd 0
    reprieves[duellist]: mean 0, sd 0
    reprieves[second]: mean 0, sd 0
    deaths: mean 1, sd 0
    deaths[duellist]: mean 1, sd 0
    deaths[second]: mean 0, sd 0
    xp: mean 0, sd 0
    xp[duellist]: mean 0, sd 0
    xp[second]: mean 0, sd 0
    unsettled: mean 0, sd 0
    unsettled[duellist]: mean 0, sd 0
    unsettled[second]: mean 0, sd 0
  first aid by a friend:
    days: mean 20.137076, sd 21.492378
    finished: mean 0.82214, sd 0.38239503
    out: mean 0.174647, sd 0.37966508
    out[duellist]: mean 0.174647, sd 0.37966508
    out[second]: mean 0, sd 0
    spent: mean 706.704912, sd 560.4318
    broke: mean 0, sd 0
    purse: mean 23293.295088, sd 560.4318
    wounds: mean 0.876448, sd 1.8976909
    wounds[duellist]: mean 0.876448, sd 1.8976909
    wounds[second]: mean 0, sd 0
    conditions: mean 0, sd 0
    conditions[duellist]: mean 0, sd 0
    conditions[second]: mean 0, sd 0
    infections: mean 0, sd 0
    infections[duellist]: mean 0, sd 0
    infections[second]: mean 0, sd 0
    side_effects: mean 0, sd 0
    side_effects[duellist]: mean 0, sd 0
    side_effects[second]: mean 0, sd 0
    addicted: mean 0, sd 0
    addicted[duellist]: mean 0, sd 0
    addicted[second]: mean 0, sd 0
    reprieves: mean 0, sd 0
    reprieves[duellist]: mean 0, sd 0
    reprieves[second]: mean 0, sd 0
    deaths: mean 0.174647, sd 0.37966508
    deaths[duellist]: mean 0.174647, sd 0.37966508
    deaths[second]: mean 0, sd 0
    xp: mean 0, sd 0
    xp[duellist]: mean 0, sd 0
    xp[second]: mean 0, sd 0
    unsettled: mean 0, sd 0
    unsettled[duellist]: mean 0, sd 0
    unsettled[second]: mean 0, sd 0
  physician:
    days: mean 8.459831, sd 9.8233795
    finished: mean 0.975955, sd 0.15318897
    out: mean 0.023983, sd 0.15299621
    out[duellist]: mean 0.023983, sd 0.15299621
    out[second]: mean 0, sd 0
    spent: mean 788.758284, sd 537.5966
    broke: mean 0, sd 0
    purse: mean 23211.241716, sd 537.5966
    wounds: mean 0.119977, sd 0.76501185
    wounds[duellist]: mean 0.119977, sd 0.76501185
    wounds[second]: mean 0, sd 0
    conditions: mean 0, sd 0
    conditions[duellist]: mean 0, sd 0
    conditions[second]: mean 0, sd 0
    infections: mean 0, sd 0
    infections[duellist]: mean 0, sd 0
    infections[second]: mean 0, sd 0
    side_effects: mean 0, sd 0
    side_effects[duellist]: mean 0, sd 0
    side_effects[second]: mean 0, sd 0
    addicted: mean 0, sd 0
    addicted[duellist]: mean 0, sd 0
    addicted[second]: mean 0, sd 0
    reprieves: mean 0, sd 0
    reprieves[duellist]: mean 0, sd 0
    reprieves[second]: mean 0, sd 0
    deaths: mean 0.023983, sd 0.15299621
    deaths[duellist]: mean 0.023983, sd 0.15299621
    deaths[second]: mean 0, sd 0
    xp: mean 0, sd 0
    xp[duellist]: mean 0, sd 0
    xp[second]: mean 0, sd 0
    unsettled: mean 0, sd 0
    unsettled[duellist]: mean 0, sd 0
    unsettled[second]: mean 0, sd 0
scenario:
  title: Who should stop the bleeding?
  doc: A duellist is carried off bleeding. How much does the skill of whoever attends matter?
  days: 63
  party:
    purse: £100
  members:
    duellist:
      wounds: 2
      bleeding: 3
    second:
      medicine: 1
  plans:
    no help:
      care: none
    first aid by a friend:
      care: companion
    physician:
      care: physician
  compare:
    cost: spent
    effect: out
  expect:
  - physician.out < first_aid_by_a_friend.out / 2
  - no_help.out > 99%
  - no_help.finished < 1%
  runs: 1000000
  seed: 1
  set: {}
  rules:
    title: Wounds, medicine, infection and standing
    doc: 'Follows the mechanics of a fan conversion of Clockwork: Dominion to narrative dice. The page''s dice symbols and medicine chart were pictures and are lost, and it names no prices, so every symbol and price here is a ruling. Burning counts as bleeding. Scars, last words, the refreshed potential and free turn after a reprieve, and being persuaded belong to play at the table and have nothing to count in downtime. Long care comes round every 21 days, so play 63.'
    currency:
      d: 1
      s: 12
      £: 240
    params:
      successes_per_extra:
        value: 3
        doc: Successes past the first for one more wound healed.
      fatigue_setbacks:
        value: 1
        range: 0..2
        assumed: What Fatigued does is in another chapter.
      condition_setbacks:
        value: 0
        range: 0..1
        assumed: What conditions do is in other chapters.
      rooms_price:
        value: 2s
        range: 1s..4s
        assumed: The game's text names no prices.
      slum_price:
        value: 4d
        range: 2d..8d
        assumed: The game's text names no prices.
      physician_fee:
        value: 5s
        range: 2s..10s
        assumed: The game's text names no prices.
      antiseptic_price:
        value: 1s
        range: 6d..2s
        assumed: The game's text names no prices.
      physician_reason:
        value: 3
        range: 2..4
        assumed: The game's text gives a physician no ratings.
      physician_medicine:
        value: 3
        range: 2..4
        assumed: The game's text gives a physician no ratings.
      companion_is_physician:
        value: 'true'
        range: false..true
        assumed: The game's text does not say whether a companion's nursing is a physician's care.
      dosage_remembered:
        value: 'false'
        range: false..true
        assumed: The game's text does not say whether a dose once found must be found again.
      side_effect_threat:
        value: 2
        range: 1..3
        assumed: The symbols for a side effect are lost.
      infection_difficulty:
        value: 2
        range: 1..3
        assumed: The test's difficulty dice are lost.
      conditions_before_wound:
        value: 3
        range: 1..6
        assumed: The game's text calls infection the great killer, and gives it no way to kill.
      oppose_bonus:
        value: 1
        range: 0..2
        assumed: The game's text does not say how much opposing helps.
      care_is_unbroken:
        value: 'true'
        range: false..true
        assumed: The game's text does not say whether care counts when it is had only on the days that heal.
    dice:
      ability:
      - {}
      - success: 1
      - success: 1
      - success: 2
      - advantage: 1
      - advantage: 1
      - success: 1
        advantage: 1
      - advantage: 2
      proficiency:
      - {}
      - success: 1
      - success: 1
      - success: 2
      - success: 2
      - advantage: 1
      - success: 1
        advantage: 1
      - success: 1
        advantage: 1
      - success: 1
        advantage: 1
      - advantage: 2
      - advantage: 2
      - success: 1
        triumph: 1
      difficulty:
      - {}
      - success: -1
      - success: -2
      - advantage: -1
      - advantage: -1
      - advantage: -1
      - advantage: -2
      - success: -1
        advantage: -1
      challenge:
      - {}
      - success: -1
      - success: -1
      - success: -2
      - success: -2
      - advantage: -1
      - advantage: -1
      - success: -1
        advantage: -1
      - success: -1
        advantage: -1
      - advantage: -2
      - advantage: -2
      - success: -1
        despair: 1
      setback:
      - {}
      - {}
      - success: -1
      - success: -1
      - advantage: -1
      - advantage: -1
    party:
      purse:
        start: £20
        min: 0
        unit: money
      spent:
        min: 0
        unit: money
      broke:
        min: 0
        doc: Somebody could not pay for what was picked.
      _companion_reason: 0
      _companion_medicine: 0
      _companion_setbacks: 0
      _companion_upgrades: 0
    member:
      vigor:
        start: 2
        min: 0
      will:
        start: 2
        min: 0
      reason:
        start: 2
        min: 0
      medicine:
        min: 0
      purpose:
        min: 0
      ether:
        min: 0
      wounds:
        min: 0
      conditions:
        min: 0
        doc: Persistent ones.
      bleeding:
        min: 0
        doc: Rounds that it would last untreated.
      exposed:
        min: 0
        doc: At risk of infection.
      obscurity:
        start: 1
        min: 0
        doc: 1 is an infection, 2 is flu, and 3 and up are exotic.
      affinity_rank:
        min: 0
      affinity_harmful:
        min: 0
      affinity_shift: 0
      reputation_shift: 0
      xp:
        min: 0
      dead:
        min: 0
      infections:
        min: 0
      side_effects:
        min: 0
      addicted:
        min: 0
      reprieves:
        min: 0
        doc: Times that death was cheated.
      _relief: 0
      _relief_until: 0
      _diagnosed: 0
      _waived: 0
      _clock: 0
      _days_in_care: 0
      _care_lapsed: 0
      _affinity_mingled: 0
      _affinity_opposed: 0
      _reputation_mingled: 0
      _reputation_opposed: 0
    choices:
      lodging:
        rooms:
          price: rooms_price
          clean: 'true'
        slum:
          price: slum_price
        street: {}
      care:
        none: {}
        companion:
          reason: _companion_reason
          medicine: _companion_medicine
          setbacks: _companion_setbacks
          upgrades: _companion_upgrades
        physician:
          price: physician_fee
          reason: physician_reason
          medicine: physician_medicine
      dressing:
        none: {}
        antiseptic:
          price: antiseptic_price
      drug:
        none: {}
        willow:
          price: 3d
          strength: 1
          relief: 1
          days: 1
        laudanum:
          price: 6d
          strength: 2
          relief: 2
          days: 3
          addictive: 'true'
      dosing:
        prescribed: {}
        recreational: {}
      last_resort:
        spend: {}
        die: {}
      affinity:
        avoid: {}
        mingle: {}
        oppose: {}
        embrace: {}
        imposed: {}
      reputation:
        avoid: {}
        mingle: {}
        oppose: {}
    formulas:
      _maladies: wounds + conditions
      _felt: max(wounds - if(day <= _relief_until, _relief, 0), 0)
      _setbacks: min(_felt, 2) + (_felt >= 4) * fatigue_setbacks + conditions * condition_setbacks
      _upgrades: _felt >= 3
      _against(level, upgrades, spare): roll(max(level - upgrades, 0) + spare % 2, difficulty) + roll(min(level, upgrades) + spare / 2, challenge)
      _test(a, b, level, upgrades, setbacks): roll(min(a, b), proficiency) + roll(max(a, b) - min(a, b), ability) + _against(level, upgrades, max(upgrades - level, 0)) + roll(setbacks, setback)
      _medics_test(level): _test(care.reason, care.medicine, level, care.upgrades, care.setbacks)
      _bodys_test(level): _test(vigor, will, level, _upgrades, _setbacks)
      _in_care: lodging.clean and (care == physician or care == companion and companion_is_physician)
      _faded(shift, mingled, opposed): if(shift < 0, shift + (mingled and not opposed), if(mingled, shift, max(shift - 1 - opposed * oppose_bonus, 0)))
    procedures:
      pay_out(amount): purse -= amount; spent += amount
      _heal(maladies): conditions -= max(maladies - wounds, 0); wounds -= maladies
      _relieve(relief): _relief = relief; _relief_until = day + drug.days - 1
      _addict:
        if: not addicted
        do: addicted = true; conditions += 1
      _gain_a_wound:
        if: wounds < 4
        do:
        - wounds += 1
        - if: not lodging.clean
          do:
            if: dressing == antiseptic and purse >= dressing.price
            do: pay_out(dressing.price)
            else: exposed = true; broke = true if dressing == antiseptic
        else:
          if: last_resort == spend and purpose + ether > 0
          name: cheats death
          do:
          - if: purpose >= ether
            do: purpose -= 1
            else: ether -= 1
          - reprieves += 1; bleeding = 0
          else:
            name: dies
            do: dead = true; wounds = 5
      _take_as_prescribed:
        if: _waived == place(drug)
        do: _relieve(drug.relief)
        else:
        - let dosage = _medics_test(drug.strength)
        - if: dosage.success >= 1
          do: _relieve(drug.relief); _waived = place(drug) if dosage_remembered
        - side_effects += 1 if -dosage.advantage >= side_effect_threat
        - _addict if dosage.despair and drug.addictive
      _take_for_pleasure:
      - let dosage = _test(reason, medicine, drug.strength, _upgrades + 2, _setbacks)
      - if: dosage.success >= 1
        do: _relieve(2 * drug.relief); side_effects += 1
        else: _gain_a_wound
      - _addict if dosage.despair and not dead
    adventure:
      leave_town:
        doc: Drugs wear off, and the days of recovery and of care are counted afresh.
        do: _relief_until = 0; _diagnosed = false; _clock = 0; _days_in_care = 0; _care_lapsed = false
    rules:
      companion:
        doc: The companion's ratings and penalties hold all day, whatever befalls them.
        best: medicine
        if: medicine >= 1
        do:
        - _companion_reason = reason; _companion_medicine = medicine
        - _companion_setbacks = _setbacks; _companion_upgrades = _upgrades
        else: _companion_medicine = 0
      pay:
        doc: A physician is called only for a member who needs one.
        do:
        - if: purse >= lodging.price
          do: pay_out(lodging.price)
          else: broke = true; lodging = street
        - care = none if care == companion and _companion_medicine == 0
        - care = none if care == physician and not (_maladies or bleeding or exposed)
        - if: purse >= care.price
          do: pay_out(care.price)
          else: broke = true; care = none
      dress:
        if: day == 1
        do:
        - exposed = true if bleeding and not lodging.clean
        - if: exposed and dressing == antiseptic
          do:
            if: purse >= dressing.price
            do: pay_out(dressing.price); exposed = false
            else: broke = true
      bleed:
        if: bleeding
        do:
        - let bled = 0
        - repeat: bleeding
          while: bleeding and not dead
          do:
          - if: care != none
            do:
            - let aid = _medics_test(wounds)
            - if: aid.success >= 1
              name: staunched
              do: bleeding = 0; wounds -= min(aid.success - 1, bled)
            - _heal(aid.triumph)
          - if: bleeding
            name: bleeds on
            do: bleeding -= 1; bled += 1; _gain_a_wound
      medicine:
        if: drug != none and day > _relief_until and (dosing == recreational or care != none and _maladies)
        do:
        - if: dosing == prescribed and not _diagnosed
          do:
          - let diagnosis = _medics_test(obscurity)
          - if: diagnosis.success >= 1
            name: diagnosed
            do: _diagnosed = true; _waived = place(drug) if diagnosis.triumph
        - if: dosing == recreational or _diagnosed
          do:
            if: purse >= drug.price
            do:
            - pay_out(drug.price)
            - if: dosing == prescribed
              do: _take_as_prescribed
              else: _take_for_pleasure
            else: broke = true
      infection:
        doc: A failure leaves a member Crippled, Delirious or Deprived, and then starts to wound.
        if: exposed
        do:
          if: care == none
          do:
          - let resistance = _bodys_test(infection_difficulty)
          - if: resistance.success < 1
            name: infected
            do:
            - infections += 1
            - if: conditions >= conditions_before_wound
              do: _gain_a_wound
              else: conditions += 1
          - exposed = false if resistance.triumph and not dead
          else: exposed = false if lodging.clean
      recovery:
        doc: The clock counts days with a malady. Nothing heals this way after the 21st.
        do:
        - _clock = if(_maladies, _clock + 1, 0)
        - _care_lapsed = care_is_unbroken and _maladies and (not _in_care or _care_lapsed)
        - if: _clock == 3 or _clock == 7 or _clock == 21
          do:
            if: _in_care and not _care_lapsed
            do: _heal(1)
            else:
            - let rally = _bodys_test(wounds)
            - if: rally.success >= 1
              name: rallies
              do: _heal(1); wounds -= rally.triumph + (rally.success - 1) / successes_per_extra
        - _care_lapsed = false if _clock == 3 or _clock == 7
      long_care:
        if: _in_care
        do:
        - _days_in_care += 1
        - if: _days_in_care % 21 == 0
          repeat: _maladies
          do: _heal(1) if _medics_test(wounds).success >= 1
      standing:
        doc: An affinity forced on a character is one of rank 0. Imposing is the Narrator's call.
        do:
        - let rank = max(affinity_rank + affinity_shift, 0)
        - if: affinity_shift != 0 and affinity == embrace and xp >= rank
          do: xp -= rank; affinity_rank = rank; affinity_shift = 0
        - if: affinity_shift != 0 and affinity == imposed and affinity_harmful
          do: xp += rank / 2; affinity_rank = rank; affinity_shift = 0
        - _affinity_mingled = true if affinity == mingle
        - _affinity_opposed = true if affinity == oppose
        - _reputation_mingled = true if reputation == mingle
        - _reputation_opposed = true if reputation == oppose
        - if: day == 3 or day == 7 or day % 21 == 0
          do:
          - affinity_shift = _faded(affinity_shift, _affinity_mingled, _affinity_opposed)
          - reputation_shift = _faded(reputation_shift, _reputation_mingled, _reputation_opposed)
          - _affinity_mingled = false; _affinity_opposed = false
          - _reputation_mingled = false; _reputation_opposed = false
    out: dead
    until: all(not dead and _maladies + bleeding + exposed == 0)
    metrics:
      spent:
        value: spent
        better: lower
      broke:
        value: broke
        unit: chance
        better: lower
      purse: purse
      wounds:
        value: wounds
        better: lower
      conditions:
        value: conditions
        better: lower
      infections:
        value: infections
        better: lower
      side_effects:
        value: side_effects
        better: lower
      addicted:
        value: addicted
        better: lower
      reprieves:
        value: reprieves
        better: lower
      deaths:
        value: dead != 0
        better: lower
      xp: xp
      unsettled:
        value: abs(affinity_shift) + abs(reputation_shift)
        better: lower
    compare:
      cost: spent
      effect: days
    search:
      forbid:
      - affinity.imposed
      hides:
      - exposed
      - obscurity
# The baseline is whole.

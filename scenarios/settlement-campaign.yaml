title: Does the hospital eat the reward?
doc: >-
  Three companions come back from each journey with a reward, and now and then an injury. Over
  twelve journeys, can they afford to have every injury treated at once?
rules: settlement
cycles: 12
days: 14
runs: 100k
params:
  reward: { value: 60cr, range: 30cr..120cr, assumed: "The game's text gives no rewards. A journey pays from half to one and a half times this." }
  injury_chance: { value: 50%, range: 20%..70%, assumed: The game's text does not say how often a journey leaves a member with d3 injuries. }
party: { purse: 150cr }
members: { knight: {}, mage: {}, scout: {} }
adventure:
  payment: { for: party, do: purse += reward * (d11 + 4) / 10 }
  journey: hp -= 3d6; mp -= 3d6; injuries += d3 if chance(injury_chance)
lost: broke
plans:
  tavern: { lodging: tavern }
  hospital if bad: [{ if: injuries >= 3, lodging: hospital }, { lodging: tavern }]
  hospital always: [{ if: injuries > 0, lodging: hospital }, { lodging: tavern }]
expect:
  - tavern.purse > 2 * tavern.purse@4
  - hospital_if_bad.lost < 10%
  - hospital_always.lost > 50%

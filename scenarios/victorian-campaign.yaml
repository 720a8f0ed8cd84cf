title: Does one bad case start a spiral?
doc: >-
  Two investigators take ten cases, with three weeks between them. Wounds that have not healed come
  along to the next. Can they save on rooms, or on a physician?
rules: victorian
cycles: 10
days: 21
runs: 100k
params:
  fee: { value: £4, range: £2..£8, assumed: The game's text names no fees. A client pays this for each case. }
  wound_chance: { value: 50%, range: 20%..80%, assumed: The game's text does not say how often a case leaves a member with d2 wounds. }
party: { purse: £10 }
members:
  soldier: { vigor: 3 }
  surgeon: { reason: 3, medicine: 2 }
adventure:
  client: { for: party, do: purse += fee }
  case:
    if: chance(wound_chance)
    do: wounds += d2; dead = true if wounds > 4
lost: any(out)
plans:
  slum alone: { lodging: slum }
  friend in rooms: { care: companion }
  physician: { care: physician }
expect:
  - friend_in_rooms.lost < 1%
  - slum_alone.lost > 2 * slum_alone.lost@3
  - physician.purse < friend_in_rooms.purse
  - not frontier(physician)

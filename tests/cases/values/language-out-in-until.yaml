# The frail member is out on day 1; the other is whole on day 4.
rules:
  member:
    hp: 1
    change: 0
  rules:
    rest: hp += change
  out: hp <= 0
  until: all(out or hp >= 5)
members:
  frail: { change: -1 }
  hale: { change: 1 }

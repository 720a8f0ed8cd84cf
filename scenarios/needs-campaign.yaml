title: Can a party afford its lifestyle for twenty adventures?
doc: >-
  Each delve brings loot and wounds, and then the party rests until it is well. Which lifestyles
  does the loot pay for?
rules: needs
cycles: 20
days: 28
runs: 100k
params:
  loot: { value: £8 10p, range: £5..£15, assumed: "The game's text gives no loot. A delve pays from half to one and a half times this." }
  wound_dice: { value: 4, range: 2..5, assumed: The game's text gives no wounds. Each member needs this many d6 of stitches. }
party: { purse: £30 }
members:
  scout: { perception: 3 }
  porter: { cooking: 4 }
adventure:
  plunder: { for: party, do: purse += loot * (d11 + 4) / 10 }
  wounds: injury += (wound_dice)d6; distress += d3 - 1
lost: broke or all(out)
plans:
  basic: { lifestyle: basic }
  comfortable: { lifestyle: comfortable }
  lavish: { lifestyle: lavish }
expect:
  - basic.purse > basic.purse@10 + £20
  - comfortable.lost@10 < 5%
  - lavish.lost > 50%

title: What does a healer's poultice change?
doc: >-
  A house rule on top of the built-in game: for 6p a day, a poultice heals a d4 of stitches and
  calms the patient. Does it undercut the dearer lifestyles?
rules:
  extends: needs
  params:
    poultice_price: { value: 6p, range: 2p..15p, assumed: A first guess for the house rule. }
  choices:
    remedy:
      none: {}
      poultice: { price: poultice_price }
  rules:
    poultice:
      after: eat
      if: remedy == poultice and injury > 0 and purse >= remedy.price
      do:
        - let stitches = min(d4, injury)
        - pay_out(remedy.price)
        - injury -= stitches; healed += stitches; distress -= 1
party: { purse: £100 }
members:
  scout: { injury: 24, distress: 3 }
  porter: { injury: 12, hungry: 2 }
plans:
  basic: { lifestyle: basic }
  basic with poultice: { lifestyle: basic, remedy: poultice }
  comfortable: { lifestyle: comfortable }
  lavish: { lifestyle: lavish }
expect:
  - basic_with_poultice.days < basic.days
  - frontier(lavish)
  - not frontier(basic) and not frontier(comfortable)

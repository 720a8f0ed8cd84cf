title: Which lifestyle should we pay for?
rules: needs # `respite rules needs` lists its values, choices and params.
days: 28 # The most days played. Downtime ends sooner if everyone recovers.

party: { purse: £40 }

members: # A start may be a number or a roll.
  scout: { injury: 4d6, distress: 2 }
  porter: { injury: 10 }

plans: # Each is played a million times, on the same dice.
  basic: { lifestyle: basic }
  comfortable: { lifestyle: comfortable }
  lavish: { lifestyle: lavish }
  mixed: # Each morning, the first row that fits a member wins.
    - { if: injury > 10, lifestyle: lavish }
    - { lifestyle: basic }

# set: { lifestyle.lavish.price: £1 10p } # Remove the first # to try another price.

expect: # What you mean to be true. Each run says whether it is.
  - lavish.days < basic.days

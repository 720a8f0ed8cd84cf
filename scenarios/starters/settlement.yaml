title: Where should we sleep?
rules: settlement # `respite rules settlement` lists its values, choices and params.
days: 21 # The most days played. Downtime ends sooner if everyone recovers.

party: { purse: 300cr }

members: # A start may be a number or a roll.
  knight: { max_hp: 30, hp: 2d6, injuries: d4 + 1 }
  priest: { mp: 5, knack: 4 }

plans: # Each is played a million times, on the same dice.
  tavern: { lodging: tavern }
  mending: { lodging: tavern, action: mend }
  hospital if grave: # Each morning, the first row that fits a member wins.
    - { if: injuries >= 3, lodging: hospital }
    - { lodging: tavern }

# set: { hospital_price: 20cr } # Remove the first # to try another price.

expect: # What you mean to be true. Each run says whether it is.
  - hospital_if_grave.days < tavern.days

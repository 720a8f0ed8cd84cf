title: Who should nurse the wounded?
rules: victorian # `respite rules victorian` lists its values, choices and params.
days: 63 # The most days played. Downtime ends sooner if everyone recovers.

party: { purse: £60 }

members: # A start may be a number or a roll.
  soldier: { vigor: 3, wounds: d3 }
  nurse: { reason: 3, medicine: 2 }

plans: # Each is played a million times, on the same dice.
  rest: { lodging: rooms }
  companion: { care: companion }
  physician if grave: # Each morning, the first row that fits a member wins.
    - { if: wounds >= 3, care: physician }
    - { care: companion }

# set: { physician_fee: 2s } # Remove the first # to try another price.

expect: # What you mean to be true. Each run says whether it is.
  - companion.finished > rest.finished

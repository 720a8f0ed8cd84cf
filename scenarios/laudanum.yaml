title: Is laudanum worth the risk?
doc: >-
  Pain makes recovery tests harder. In a slum, where nobody heals by care alone, does a painkiller
  help more than it harms?
rules: victorian
days: 63
members:
  patient: { vigor: 3, will: 3, wounds: 2, reason: 3, medicine: 1, purpose: 1 }
  nurse: { reason: 3, medicine: 2 }
plans:
  no drug: { lodging: slum, care: companion }
  willow:
    - { who: patient, drug: willow }
    - { lodging: slum, care: companion }
  laudanum:
    - { who: patient, drug: laudanum }
    - { lodging: slum, care: companion }
  for pleasure:
    - { who: patient, drug: laudanum, dosing: recreational }
    - { lodging: slum, care: companion }
expect:
  - laudanum.finished > no_drug.finished
  - for_pleasure.addicted > 10%
  - not frontier(willow)
  - for_pleasure.finished < 50%

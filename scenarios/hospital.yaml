title: When is a hospital worth 50cr?
doc: A party comes to town with injuries. Is a hospital, a spa or a friend's mending worth paying for?
rules: settlement
days: 21
party: { purse: 400cr }
members:
  knight: { max_hp: 30, hp: 2d6, mp: 4, injuries: d4 + 2 }
  priest: { hp: 9, max_mp: 25, mp: 0, injuries: 1, knack: 4 }
plans:
  tavern: { lodging: tavern }
  tavern with mending: { action: mend }
  spa: { lodging: spa1 }
  hospital if grave:
    - { if: injuries >= 3, lodging: hospital }
expect:
  - tavern_with_mending.days < tavern.days
  - frontier(hospital_if_grave)
  - spa.days == tavern.days
  - not frontier(tavern) and not frontier(spa)

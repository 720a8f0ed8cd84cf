title: Is every place in town worth a visit?
doc: >-
  A crew of four makes six voyages, with three nights in port after each. How much glory does a
  sensible crew win, and how much does a careless one throw away?
rules: games/saltmarket.yaml
cycles: 6
days: 3
runs: 200k
members:
  marine: { class: marine }
  chaplain: { class: chaplain }
  smuggler: { class: smuggler }
  cook: { class: cook }
parties:
  poor: { party: { purse: 20sp }, set: { plunder: 15sp } }
  rich: { party: { purse: 150sp }, set: { plunder: 24sp } }
plans:
  thrifty: { activity: loaf }
  sensible:
    - { if: purse >= 90sp and highest(wounds) >= 2, lodging: guesthouse }
    - { if: purse >= 40sp, lodging: bunkhouse }
    - { if: purse < 25sp, activity: docks }
    - { if: purse < 25sp, activity: loaf }
    - { if: wounds >= 3, activity: sawbones }
    - { who: chaplain, if: dread >= 3, activity: shrine }
    - { who: smuggler, if: dread >= 3, activity: cards }
    - { if: dread >= 3, activity: alehouse }
    - { if: edge < 2, activity: fencing }
    - { activity: docks }
  careless:
    - { if: chance(25%), activity: random }
    - { like: sensible }
expect:
  - sensible.glory > careless.glory and careless.glory > thrifty.glory
  - sensible.broke < careless.broke

title: Is a free bed in the city really free?
doc: >-
  Two adventurers must pass a week in a city. What does each place to sleep cost, once thieves and
  the watch are counted?
rules: settlement
days: 7
until: never
set: { city: true }
party: { purse: 250cr, items: 3 }
members:
  knight: { hp: 12, mp: 5 }
  ranger: { hp: 8, knack: 5 }
plans:
  tavern: { lodging: tavern }
  poorhouse: { lodging: poorhouse }
  poorhouse with a watch:
    - { who: ranger, action: watch }
    - { lodging: poorhouse }
  camp and bribe: { lodging: camp, caught: bribe }
  camp and fight: { lodging: camp, caught: fight }
compare: { cost: spent, effect: hp }
expect:
  - poorhouse.spent > 5 * tavern.spent
  - poorhouse_with_a_watch.spent.max == 0
  - not frontier(tavern) and not frontier(poorhouse)
  - not frontier(camp_and_bribe) and not frontier(camp_and_fight)

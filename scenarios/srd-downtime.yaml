title: Does a 5e lifestyle buy a faster recovery?
doc: >-
  A party limps home exhausted, under rules written from the SRD 5.1 (credited in the rulebook).
  Is there any reason to live better than poor?
rules: games/srd-5e.yaml
members:
  fighter: { level: 5, hit_die: 10, constitution: 2, exhaustion: 3, hp: 2d6, hit_dice: 0 }
  wizard: { level: 5, hit_die: 6, constitution: 0, exhaustion: 2, hp: d6, hit_dice: 2 }
plans:
  wretched: { lifestyle: wretched }
  squalid: { lifestyle: squalid }
  poor: { lifestyle: poor }
  wealthy: { lifestyle: wealthy }
  working: { lifestyle: modest, downtime: profession }
expect:
  - wealthy.days == poor.days
  - best(working, 1gp)
  - not frontier(squalid) and not frontier(poor) and not frontier(wealthy)

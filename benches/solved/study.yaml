title: A student weighs sleep, lessons and wages before three exams
days: 9
runs: 200k
rules:
  member:
    skill: { min: 0, max: 8 }
    tired: { min: 0, max: 4 }
    coin: { start: 3, min: 0, max: 12 }
    marks: 0
  choices:
    daytime:
      nap: { strain: -2 }
      read: { strain: 1, learns: 3 }
      tutor: { price: 4, strain: 1, learns: 6 }
      serve: { wage: 4, strain: 1 }
    night: { attic: {}, room: { price: 2, strain: -1 }, cram: { strain: 2, learns: 3 } }
  rules:
    live:
      - daytime = read if coin < daytime.price
      - coin += daytime.wage - daytime.price
      - night = attic if coin < night.price
      - coin -= night.price
      - skill += (d6 + tired <= daytime.learns + 1) + (d6 + tired <= night.learns + 1 and night == cram) + (daytime == tutor)
      - tired += daytime.strain + night.strain
    exam:
      if: day % 3 == 0
      do: marks += max(0, d6 + 2 * skill - 2 * tired); skill -= 2
  metrics: { marks: marks }
members: { hero: { count: 1 } }
search: { maximize: marks }

# says: weeks, `days`
# line: 6
rules:
  day_name: week
expect:
  - default.weeks < 3

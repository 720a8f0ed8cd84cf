# says: cannot roll
# line: 5
rules:
  metrics:
    luck: d6

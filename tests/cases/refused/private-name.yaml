# says: private
# line: 5
rules: needs
metrics:
  meals: _meals

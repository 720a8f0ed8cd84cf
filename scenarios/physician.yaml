title: Is a physician worth the fee?
doc: >-
  A badly wounded soldier has a surgeon for a friend. Do they need a paid physician, or clean rooms
  at all?
rules: victorian
days: 63
party: { purse: £100 }
members:
  soldier: { vigor: 3, wounds: 3, exposed: true }
  surgeon: { reason: 3, medicine: 2 }
plans:
  slum alone: { lodging: slum }
  rooms alone: { lodging: rooms }
  friend in slum: { care: companion, lodging: slum }
  friend in rooms: { care: companion }
  physician: { care: physician }
expect:
  - physician.spent > friend_in_rooms.spent and physician.days == friend_in_rooms.days
  - friend_in_rooms.out < 1%
  - slum_alone.out > 10%
  - not frontier(physician)
  - slum_alone.finished < 10% and rooms_alone.finished < 10% and friend_in_slum.finished < 10%

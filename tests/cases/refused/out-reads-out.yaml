# says: itself
# line: 5
rules:
  member: { hp: 3 }
  out: hp == 0 or out

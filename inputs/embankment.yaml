# A flow of 0.5 m2/s passes over an embankment 2 m high and 8 m wide. A broad-crested weir needs a head of 0.441 m.
domain:
  cells: [100, 1]
  cell_size: 2
  bed: {formula: "x > 100 && x < 108 ? 2 : 0"}
friction: {law: manning, coefficient: 0.01}
boundaries:
  - {side: west, type: discharge, value: 1}
  - {side: east, type: critical}
time: {end: 3000}

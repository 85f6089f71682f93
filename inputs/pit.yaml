# Rain runs down a hillside into a pit of one cell, where it must come to rest.
domain:
  cells: [4, 1]
  cell_size: 30
  bed: {formula: "x < 90 ? (75 - x) / 3 : 2"}
friction: {law: manning, coefficient: 0.03}
rain: {rate: [[0, 40], [3600, 0]]}
time: {end: 36000}
output: {fields_every: 3600}

# Steady rain runs off a 300 m plane as a sheet that is thinner than the fall from one cell to the next.
domain:
  cells: [100, 1]
  cell_size: 3
  bed: {formula: "0.015 * (lx - x)"}
friction: {law: manning, coefficient: 0.12}
rain: {rate: 22.04}
boundaries:
  - {name: foot, side: east, type: open}
time: {end: 10800}
output: {series_every: 120}

# The tilted V-catchment: two planes of 800 x 1000 m drain into a channel 20 m wide.
# Under 90 minutes of rain the outflow approaches 4.86 m3/s.
domain:
  cells: [162, 100]
  cell_size: 10
  origin: [-810, 0]
  bed: {formula: "0.05 * max(abs(x) - 10, 0) + 0.02 * y"}
friction:
  law: manning
  coefficient: {formula: "abs(x) < 10 ? 0.15 : 0.015"}
rain: {rate: [[0, 10.8], [5400, 0]]}
boundaries:
  - {name: outlet, side: south, range: [-10, 10], type: open}
time: {end: 10800}
output: {fields_every: 1800, series_every: 60}

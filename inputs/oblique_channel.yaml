# A channel 38.9 m wide runs at 45 degrees to the grid, so its banks are stairs. Its normal depth is 1.26 m.
domain:
  cells: [120, 120]
  cell_size: 5
  bed: {formula: "-0.001 * (x + y) / sqrt(2) + (abs(x - y) < 27 ? 0 : 5)"}
friction: {law: manning, coefficient: 0.03}
boundaries:
  - {side: west, range: [0, 27], type: discharge, value: 30}
  - {side: south, range: [0, 27], type: discharge, value: 30}
  - {side: east, type: critical}
  - {side: north, type: critical}
time: {end: 2000}

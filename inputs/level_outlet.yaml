# A river on a slope of 1 % whose last cell is level with the one before, as in a filled or rounded terrain model.
# It must leave at its normal depth, 0.381 m.
domain:
  cells: [40, 2]
  cell_size: 10
  bed: {formula: "-0.01 * min(x, 385)"}
friction: {law: manning, coefficient: 0.04}
boundaries:
  - {name: river, side: west, type: discharge, value: 10}
  - {name: outlet, side: east, type: open}
time: {end: 3600}

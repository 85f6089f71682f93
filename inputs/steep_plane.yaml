# A film slides down a slope of 45 degrees, between walls and without friction. It must not outrun a free fall.
domain:
  cells: [40, 23]
  cell_size: 30
  bed: {formula: "0.7 * (y - x)"}
initial: {depth: 0.1, velocity: [-1.5, -1.2]}
time: {end: 60}
output: {fields_every: 0.25}

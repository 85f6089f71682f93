# Thacker's plane surface circling in a paraboloid, without friction. The set-up is that of SWASHES.
# The run lasts three periods, so the exact solution ends as it began.
domain:
  cells: [100, 100]
  cell_size: 0.04
  bed: {formula: "0.1 * ((x - 2)^2 + (y - 2)^2 - 1)"}
initial:
  level: {formula: "0.05 * (2 * (x - 2) - 0.5)"}
  velocity: [0, {formula: "0.5 * sqrt(2 * 9.81 * 0.1)"}]
time: {end: 13.457104}

# The speed case: a column of water collapses over an uneven bed, and every cell is wet.
# Resize it with --set 'domain.cells=[4096, 4096]'.
domain:
  cells: [2048, 2048]
  cell_size: 1
  bed: {formula: "0.1 * sin(2 * pi * x / 64) * cos(2 * pi * y / 64)"}
initial:
  depth: {formula: "(x - lx / 2)^2 + (y - ly / 2)^2 < (min(lx, ly) / 5)^2 ? 4 : 1"}
friction: {law: manning, coefficient: 0.03}
time: {steps: 100, cfl: 0.45}
output: {fields_every: 0}

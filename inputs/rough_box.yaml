# A film on ground that is far rougher than it is deep, between walls and without friction. It must not gain energy.
domain:
  cells: [13, 18]
  cell_size: 30
  bed: {formula: "1.4 * sin(x * y)"}
initial: {depth: 0.01}
time: {end: 600}
output: {fields_every: 2}

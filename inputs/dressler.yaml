# Dressler's dam break onto a dry bed with Chezy friction. The set-up is that of SWASHES.
domain: {bed: 0, cells: [200, 1], cell_size: 10}
initial:
  depth: {formula: "x < 1000 ? 6 : 0"}
friction: {law: chezy, coefficient: 40}
time: {end: 40}

# Ritter's dam break onto a dry bed, without friction. The set-up is that of SWASHES.
domain: {bed: 0, cells: [400, 1], cell_size: 0.025}
initial:
  depth: {formula: "x < 5 ? 0.005 : 0"}
time: {end: 6}

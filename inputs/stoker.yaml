# Stoker's dam break onto a wet bed, without friction: a rarefaction and a bore. The set-up is that of SWASHES.
domain: {bed: 0, cells: [400, 1], cell_size: 0.025}
initial:
  depth: {formula: "x < 5 ? 0.005 : 0.001"}
time: {end: 6}

# Still water around a bump that stands out of it, as in FullSWOF_2D's benchmarks. It must stay still.
domain:
  cells: [100, 100]
  cell_size: 0.25
  bed: {formula: "max(0, 0.2 - 0.05 * (x - 10)^2 - 0.1 * (y - 10)^2)"}
initial: {level: 0.1}
time: {end: 100}

# Ritter's dam break across the diagonal of the grid, as in FullSWOF_2D's benchmarks.
# The cells on the diagonal start wet, which puts the dam 0.025 m beyond it, as in the stored solution.
domain: {bed: 0, cells: [100, 100], cell_size: 0.0707106}
initial:
  depth: {formula: "x + y < 7.1064153 ? 0.005 : 0"}
boundaries:
  - {side: west, type: transmissive}
  - {side: east, type: transmissive}
  - {side: south, type: transmissive}
  - {side: north, type: transmissive}
time: {end: 6}

# The problem that examples/plain_kokkos times: a dam from corner to corner, on a flat, wet bed without friction.
domain: {cells: [512, 512], cell_size: 1, bed: 0}
initial:
  depth: {formula: "x + y < lx - 0.5 ? 1 : 0.25"}
time: {steps: 50, cfl: 0.45}
output: {fields_every: 0}

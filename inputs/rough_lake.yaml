# Five metres of water drain across a tilted bed with 11 m of noise, between walls and without friction.
# It must not gain energy.
domain:
  cells: [19, 25]
  cell_size: 30
  bed:
    formula: >-
      -50 + 0.09124 * (x - lx / 2) - 0.04093 * (y - ly / 2)
      + 10.95 * (437.585 * sin(x * 12.9898 / 30 + y * 78.233 / 30)
      - rint(437.585 * sin(x * 12.9898 / 30 + y * 78.233 / 30)))
initial: {depth: 5}
time: {end: 600}
output: {fields_every: 2}

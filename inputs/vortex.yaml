# A smooth flow with an exact solution: a vortex, held together by the dip in its surface, drifts unchanged.
domain: {bed: 0, cells: [96, 96], cell_size: 0.125, origin: [-6, -6]}
initial:
  level: {formula: "1 - exp(1 - x^2 - y^2) / (2 * 9.81)"}
  velocity:
    - {formula: "1 - y * exp((1 - x^2 - y^2) / 2)"}
    - {formula: "0.5 + x * exp((1 - x^2 - y^2) / 2)"}
boundaries:
  - {side: west, type: periodic}
  - {side: east, type: periodic}
  - {side: south, type: periodic}
  - {side: north, type: periodic}
time: {end: 0.5}

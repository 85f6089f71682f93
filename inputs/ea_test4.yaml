# Test 4 of the UK Environment Agency's 2D benchmarks: a flood spreads over a level plain from a 20 m breach.
# The far sides copy the water inside; open ones would draw the plain down further than the reference run does.
domain: {bed: 0, cells: [200, 400], cell_size: 5}
friction: {law: manning, coefficient: 0.05}
boundaries:
  - name: breach
    side: west
    range: [990, 1010]
    type: discharge
    value: [[0, 0], [300, 0], [3600, 20], [14400, 20], [18000, 0]]
  - {side: east, type: transmissive}
  - {side: south, type: transmissive}
  - {side: north, type: transmissive}
time: {end: 18000}
output:
  fields_every: 900
  series_every: 10
  gauges:
    - {name: p1, at: [50, 1000]}
    - {name: p2, at: [100, 1000]}
    - {name: p3, at: [200, 1000]}
    - {name: p4, at: [300, 1000]}
    - {name: p5, at: [400, 1000]}
    - {name: p6, at: [300, 1300]}

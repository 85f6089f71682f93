# A flood runs down a meandering river, overtops its banks and spreads across the valley floor.
# The terrain is invented, so this case needs no data.
domain:
  cells: [448, 224]
  cell_size: 8
  bed:
    # In order: the fall of the valley, its sides with their spurs, hummocks, and the channel.
    formula: >-
      20 - 0.004 * x
      + (1 - exp(-((y - 896 - 170 * sin(x / 520)) / 560)^6))
        * (42 + 13 * sin(x / 105 + 1.6 * sin(y / 170)) + 5 * sin(x / 43 - y / 95 + 2 * sin(x / 240))
           + 9 * cos(y / 120 + x / 310))
      + 2.5 * ((y - 896 - 170 * sin(x / 520)) / 330)^2
      + 0.55 * sin(x / 67 + 2 * sin(y / 83)) * cos(y / 51 + sin(x / 140))
      - 3.5 * exp(-((y - 896 - 170 * sin(x / 520) - 130 * sin(x / 125)) / 48)^2)
friction: {law: manning, coefficient: 0.03}
boundaries:
  - name: river
    side: west
    range: [816, 976]
    type: discharge
    value: [[0, 200], [420, 2400], [900, 1900], [1500, 900]]
  - {name: outlet, side: east, type: open}
time: {end: 1500}
output:
  fields_every: 50
  series_every: 10
  gauges:
    - {name: mill, at: [590, 920]}
    - {name: meadow, at: [1700, 760]}
    - {name: bridge, at: [2750, 750]}
  lines:
    - {name: upper, points: [[800, 200], [800, 1700]]}
    - {name: lower, points: [[2600, 100], [2600, 1600]]}

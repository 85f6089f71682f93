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
        * (25 + 34 * abs(sin(x / 150 + 0.5 * sin(y / 110) + 0.9 * sin(x / 410 + y / 330)))
           + 9 * abs(sin(y / 105 + 0.8 * sin(x / 130) + x / 190))
           + 2.5 * abs(sin(x / 37 - y / 160 + 0.9 * sin(y / 90 + x / 120))))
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

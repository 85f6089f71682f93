# Uses every part that a checkpoint saves.
domain: {cells: [12, 8], cell_size: 2, bed: {formula: "(lx - x) / 64 + abs(y - 8) / 32"}}
initial: {depth: 0.125}
friction: {law: manning, coefficient: 0.03}
rain: {rate: [[0, 80], [6, 20], [60, 20]]}
infiltration: {model: green_ampt, conductivity: 10, suction: 0.1, moisture_deficit: 0.3}
boundaries:
  - {name: river, side: west, type: discharge, value: 2}
  - {name: outlet, side: east, type: open}
sources: [{name: spring, at: [9, 9], discharge: 0.1}]
tracers: [{name: salt, inflow: {river: 1}}]
particles: [{polygon: [[2, 2], [10, 2], [10, 12]], spacing: 3}]
time: {end: 10}
output:
  fields_every: 5
  series_every: 5
  particles_every: 5
  checkpoint_every: 10
  gauges: [{name: middle, at: [13, 9]}]
  lines: [{name: across, points: [[12, -1], [12, 17]]}]

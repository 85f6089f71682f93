# An invented storm, 50 mm/h for an hour, on the Big Tujunga catchment in California: 1197 x 643 cells of 30 m.
# docs/validation.md says where the terrain is published.
domain:
  bed: ${FRESHET_DATA}/big_tujunga/dem.tif
friction: {law: manning, coefficient: 0.05}
rain: {rate: [[0, 50], [3600, 0]]}
boundaries:
  - {name: west, side: west, type: open}
  - {name: east, side: east, type: open}
  - {name: south, side: south, type: open}
  - {name: north, side: north, type: open}
time: {end: 10800}
output: {fields_every: 900, series_every: 60}

# An invented design storm on a tributary of the Big Tujunga, cut out by its outline. See docs/flood-study.md.
domain:
  bed: ${FRESHET_DATA}/big_tujunga/dem.tif
  mask: catchment.geojson
friction: {coefficient: 0.05}
rain: {depth: storm.csv}
infiltration: {model: curve_number, curve_number: 80}
boundaries:
  - {name: outlet, type: critical, polygon: [[396400, 3798600], [397000, 3798600], [397000, 3799000], [396400, 3799000]]}
time: {start: 2027-01-15T06:00, end: 2027-01-15T10:00}
output:
  series_every: 300
  variables: [bed, depth, max_depth, max_speed, arrival_time, max_hazard, peak_time]

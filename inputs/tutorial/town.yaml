# Merewether as it stood in 2007, built from the bare ground and the outlines of its houses. See docs/flood-study.md.
domain:
  bed: ${FRESHET_DATA}/merewether/ground.asc
  cell_size: 2
  crs: EPSG:32756
  edits:
    - {name: houses, shapes: "${FRESHET_DATA}/merewether/buildings.csv", raise: 3}
friction:
  coefficient: {raster: "${FRESHET_DATA}/merewether/manning.asc", resample: average}
sources:
  - {name: creek, at: [382265, 6354280], radius: 10, discharge: 19.7}
boundaries:
  - {name: north, side: north, type: open}
  - {name: east, side: east, type: open}
time: {end: 1200}
output:
  variables: [bed, depth, discharge_x, discharge_y, max_depth, max_speed, arrival_time,
              max_level, max_hazard, peak_time, duration]

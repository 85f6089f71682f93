# town.yaml with invented works: a raised road across the creek, a culvert under it, and a levee further down.
domain:
  bed: ${FRESHET_DATA}/merewether/ground.asc
  cell_size: 2
  crs: EPSG:32756
  edits:
    - {name: houses, shapes: "${FRESHET_DATA}/merewether/buildings.csv", raise: 3}
    - {name: road, shapes: [[382316, 6354352], [382378, 6354296]], level: 24.6, width: 6}
friction:
  coefficient: {raster: "${FRESHET_DATA}/merewether/manning.asc", resample: average}
sources:
  - {name: creek, at: [382265, 6354280], radius: 10, discharge: 19.7}
boundaries:
  - {name: north, side: north, type: open}
  - {name: east, side: east, type: open}
structures:
  - {name: culvert, type: culvert, from: [382334, 6354323], to: [382347, 6354337], radius: 5, width: 6, height: 0.9}
  - name: levee
    type: weir
    line: [[382446, 6354420], [382438, 6354470], [382460, 6354520], [382520, 6354532], [382540, 6354500]]
    crest: 21.2
time: {end: 1200}
output:
  variables: [bed, depth, discharge_x, discharge_y, max_depth, max_speed, arrival_time,
              max_level, max_hazard, peak_time, duration]

# The June 2007 flood in the streets of Merewether, New South Wales, run to a steady state.
# The set-up is ANUGA's. docs/validation.md says where the data are published.
domain:
  bed: ${FRESHET_DATA}/merewether/bed_with_buildings.asc
friction:
  law: manning
  coefficient: ${FRESHET_DATA}/merewether/manning.asc
sources:
  - {name: creek, at: [382265, 6354280], radius: 10, discharge: 19.7}
boundaries:
  - {name: north, side: north, type: open}
  - {name: east, side: east, type: open}
time: {end: 1000}
output:
  fields_every: 50
  series_every: 10
  gauges:
    - {name: point_31, at: [382424.4, 6354478.333]}
    - {name: point_32, at: [382509.714, 6354548.221]}
    - {name: point_42, at: [382339.416, 6354297.837]}
    - {name: point_43, at: [382354.61, 6354365.208]}
    - {name: point_44, at: [382373.515, 6354387.837]}

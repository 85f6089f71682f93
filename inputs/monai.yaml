# The 1:400 wave-tank model of the 1993 Okushiri tsunami running up the Monai valley.
# The benchmark prescribes the level offshore, but no friction; this is ANUGA's value.
# docs/validation.md says where the data are published.
domain:
  bed: ${FRESHET_DATA}/monai/bed.asc
initial: {level: 0}
friction: {law: manning, coefficient: 0.0025}
boundaries:
  - name: offshore
    side: west
    type: level
    value: ${FRESHET_DATA}/monai/incident_wave.csv
time: {end: 22.5}
output:
  fields_every: 0.75
  series_every: 0.05
  arrival_depth: 0.001
  gauges: ${FRESHET_DATA}/monai/gauges.csv

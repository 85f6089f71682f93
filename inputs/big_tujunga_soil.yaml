# The storm of big_tujunga.yaml with more physics: ground that roughens with height, and a soil that takes in water.
# The roughness and the soil are invented.
domain:
  bed: ${FRESHET_DATA}/big_tujunga/dem.tif
friction:
  law: manning
  coefficient: {formula: "0.035 + 0.045 * (z - 300) / 2000"}
rain: {rate: [[0, 50], [3600, 0]]}
infiltration: {model: green_ampt, conductivity: 3.4, suction: 0.089, moisture_deficit: 0.3}
boundaries:
  - {name: west, side: west, type: open}
  - {name: east, side: east, type: open}
  - {name: south, side: south, type: open}
  - {name: north, side: north, type: open}
time: {end: 10800}
output: {fields_every: 900, series_every: 60}

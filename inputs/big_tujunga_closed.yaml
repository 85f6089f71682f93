# An hour of rain on the Big Tujunga catchment, with walls all round. Every drop must still be there at the end.
domain:
  bed: ${FRESHET_DATA}/big_tujunga/dem.tif
friction: {law: manning, coefficient: 0.05}
rain: {rate: 50}
time: {end: 3600, min_step: 0.1}
output: {fields_every: 300, series_every: 60}

# A lake at rest in the valleys of the Big Tujunga catchment, with dry ridges between. It must stay at rest.
domain:
  bed: ${FRESHET_DATA}/big_tujunga/dem.tif
initial: {level: 800.3}
time: {steps: 512}

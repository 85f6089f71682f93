# MacDonald's long channel in supercritical flow, under rain.
# The set-up is that of SWASHES; tests/validation/macdonald.py computes the bed. The run ends in a steady state.
domain: {bed: beds/macdonald_rain_supercritical.asc}
friction: {law: darcy_weisbach, coefficient: 0.065}
rain: {rate: 3600}
boundaries:
  - {name: inlet, side: west, type: discharge, value: 5, depth: 0.741514}  # 2.5 m2/s over 2 m
  - {name: outlet, side: east, type: open}
time: {end: 1500}

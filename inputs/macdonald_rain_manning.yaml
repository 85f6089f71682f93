# MacDonald's long channel in subcritical flow, under rain, with Manning friction.
# The set-up is that of SWASHES; tests/validation/macdonald.py computes the bed. The run ends in a steady state.
domain: {bed: beds/macdonald_rain_manning.asc}
friction: {law: manning, coefficient: 0.033}
rain: {rate: 3600}
boundaries:
  - {name: inlet, side: west, type: discharge, value: 5}  # 1 m2/s over 5 m
  - {name: outlet, side: east, type: depth, value: 0.748324}
time: {end: 6000}

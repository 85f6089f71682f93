# MacDonald's long channel in subcritical flow.
# The set-up is that of SWASHES; tests/validation/macdonald.py computes the bed. The run ends in a steady state.
domain: {bed: beds/macdonald_subcritical.asc}
friction: {law: manning, coefficient: 0.033}
boundaries:
  - {name: inlet, side: west, type: discharge, value: 10}  # 2 m2/s over 5 m
  - {name: outlet, side: east, type: depth, value: 0.748324}
time: {end: 6000}

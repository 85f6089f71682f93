# MacDonald's short channel, where the flow turns supercritical and then jumps.
# The set-up is that of SWASHES; tests/validation/macdonald.py computes the bed. The run ends in a steady state.
domain: {bed: beds/macdonald_jump.asc}
initial: {level: 2.87871}
friction: {law: manning, coefficient: 0.0328}
boundaries:
  - {name: inlet, side: west, type: discharge, value: 2}  # 2 m2/s over 1 m
  - {name: outlet, side: east, type: depth, value: 2.87871}
time: {end: 1500}

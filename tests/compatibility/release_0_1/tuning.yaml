# Freshet tuning: 1.126 times as fast as the defaults, with a noise of 2.9 %.
format_version: 1
device: "OpenMP on AMD EPYC"
threads: 2
tuning:
  boundary:
    vector_length: 512
    tile: [64,1]
  step:
    tile: [48,37]

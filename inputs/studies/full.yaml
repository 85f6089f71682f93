# The study for a supercomputer, with a rank for each GPU: see docs/machines.md. It has never been run.
# Begin with --most-ranks 8, and raise that once all is well.
repeats: 5
timeout: 900
ceilings: {stream: 134217728}
experiments:
  strong:  # 15 GB, which fits one GPU
    case: ../speed.yaml
    scaling: strong
    ranks: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]
    size: 16384
    set: {time.steps: 500}
  strong_large:
    case: ../speed.yaml
    scaling: strong
    ranks: [16, 32, 64, 128, 256, 512, 1024]
    size: 65536
    set: {time.steps: 500}
  weak:
    case: ../speed.yaml
    scaling: weak
    ranks: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048]
    size: 8192
    set: {time.steps: 500}
  output:  # a frame about every 150 steps; 30 GB a run on 64 ranks
    case: ../speed.yaml
    scaling: weak
    ranks: [1, 8, 64]
    size: 2048
    set: {time.steps: 300, output.fields_every: 10}
  sizes:
    case: ../speed.yaml
    size: [256, 512, 1024, 2048, 4096]
    variant: [march, cell, split]
    precision: [double, single]
    set: {time.steps: 500}
  variants:  # each kernel timed, for the roofline
    case: ../speed.yaml
    size: 4096
    variant: [march, cell, split]
    precision: [double, single]
    set: {time.steps: 100, timers: kernels}
  knobs:  # tuned against untuned; --carry adds the knobs of other machines
    case: ../speed.yaml
    size: [512, 4096]
    tune: 60
    set: {time.steps: 600}
  traced:  # for variability
    case: ../speed.yaml
    ranks: [64, 512]
    size: 32768
    set: {time.steps: 1000, output.trace: true}
  stencil: {kernel: stencil}
  gemm: {kernel: gemm}
  cg: {kernel: cg}
  nbody: {kernel: nbody}
  halo: {kernel: halo, ranks: [2, 64]}  # this and the next are the network, for predict
  allreduce: {kernel: allreduce, ranks: [2, 16, 128, 1024], variant: host, size: 1}

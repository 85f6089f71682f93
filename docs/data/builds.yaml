# The study in docs/portability.md: three ways to run Freshet on one processor. SYCL_BUILD is a build of the preset sycl.
repeats: 5
ceilings: {stream: 16777216, flops: 65536}
platforms:
  one-thread: {program: ../../build/release/bin/freshet, description: "GCC, OpenMP"}
  two-threads: {program: ../../build/release/bin/freshet, description: "GCC, OpenMP", threads: 2}
  device-path: {program: "${SYCL_BUILD}/bin/freshet", description: "Intel's compiler, SYCL on both cores"}
experiments:
  tuning:
    case: ../../inputs/plain_dam_break.yaml
    problem: dam break
    size: [256, 1024]
    set: {time.steps: 20}
    tune: 20
    rival: plain_kokkos

# Never run there: check it against the site's user guide.
description: Aurora, a rank for each of the 12 tiles of a node's 6 Intel GPUs (SYCL)
scheduler: pbs
ranks_per_node: 12
cell_rate: 1e9  # a cautious guess, for wall times
queue:  # prod routes a job to one of three queues, whose limits differ
  - {name: capacity, most_nodes: 16, most_walltime: "168:00:00", most_jobs: 5}
  - {name: prod, fewest_nodes: 256, most_nodes: 1024, most_walltime: "12:00:00"}
  - {name: prod, fewest_nodes: 1025, most_nodes: 1999, most_walltime: "18:00:00"}
  - {name: prod, fewest_nodes: 2000, most_nodes: 10624, most_walltime: "24:00:00"}
  - {name: debug-scaling, fewest_nodes: 2, most_nodes: 256, most_walltime: "1:00:00", most_jobs: 1}
  - {name: debug, most_nodes: 2, most_walltime: "1:00:00", most_jobs: 1}
setup: |
  module load kokkos hdf5
  export MPIR_CVAR_ENABLE_GPU=1 ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE
# The site's script shows each rank one tile. The list gives it 8 cores near that tile, and leaves the system its own.
launcher: >
  mpiexec -n {{ranks}} -ppn {{ranks_per_node}}
  --cpu-bind=list:1-8:9-16:17-24:25-32:33-40:41-48:53-60:61-68:69-76:77-84:85-92:93-100 gpu_tile_compact.sh
job: |
  #!/bin/bash -l
  #PBS -N {{name}}
  #PBS -A {{account}}
  #PBS -q {{queue}}
  #PBS -l select={{nodes}}
  #PBS -l place=scatter
  #PBS -l walltime={{walltime}}
  #PBS -l filesystems=home:flare
  #PBS -j oe
  #PBS -o {{log}}

# Never run there: check it against the site's user guide.
description: Frontier, a rank for each of the 8 GCDs of a node's 4 AMD MI250X (HIP)
scheduler: slurm
ranks_per_node: 8
cell_rate: 1e9  # a cautious guess, for wall times
queue: batch
setup: |
  module load PrgEnv-amd craype-accel-amd-gfx90a rocm cray-hdf5-parallel
  export MPICH_GPU_SUPPORT_ENABLED=1
# Each rank sees only the GCD nearest to its 7 cores.
launcher: >
  srun --kill-on-bad-exit --nodes={{nodes}} --ntasks={{ranks}} --ntasks-per-node={{ranks_per_node}}
  --cpus-per-task=7 --gpus-per-task=1 --gpu-bind=closest
job: |
  #!/bin/bash -l
  #SBATCH --job-name={{name}}
  #SBATCH --account={{account}}
  #SBATCH --partition={{queue}}
  #SBATCH --nodes={{nodes}}
  #SBATCH --time={{walltime}}
  #SBATCH --output={{log}}

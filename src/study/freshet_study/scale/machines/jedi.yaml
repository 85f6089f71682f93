# Never run there: check it against the site's user guide.
description: JEDI, a rank for each of a node's 4 NVIDIA GH200 (CUDA)
scheduler: slurm
ranks_per_node: 4
cell_rate: 1e9  # a cautious guess, for wall times
queue: all
setup: |
  module load GCC CUDA OpenMPI MPI-settings/CUDA HDF5
# A rank takes the one GPU that Slurm shows it or, if it sees several, the one numbered as its place in the node.
launcher: >
  srun --kill-on-bad-exit --nodes={{nodes}} --ntasks={{ranks}} --ntasks-per-node={{ranks_per_node}}
  --cpus-per-task=72
job: |
  #!/bin/bash -l
  #SBATCH --job-name={{name}}
  #SBATCH --account={{account}}
  #SBATCH --partition={{queue}}
  #SBATCH --nodes={{nodes}}
  #SBATCH --time={{walltime}}
  #SBATCH --output={{log}}
  #SBATCH --ntasks-per-node={{ranks_per_node}}
  #SBATCH --cpus-per-task=72
  #SBATCH --gres=gpu:4

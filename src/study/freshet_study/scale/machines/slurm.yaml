# A starting point: copy it, and give it your cluster's GPUs and modules. For CPUs, see docs/machines.md.
description: A Slurm cluster, a rank for each of a node's 4 GPUs
scheduler: slurm
ranks_per_node: 4
cell_rate: 1e9  # a cautious guess, for wall times
# Every rank sees all of the node's GPUs, and takes the one numbered as its place in the node.
launcher: >
  srun --kill-on-bad-exit --nodes={{nodes}} --ntasks={{ranks}} --ntasks-per-node={{ranks_per_node}}
  --cpus-per-task={{threads}}
job: |
  #!/bin/bash -l
  #SBATCH --job-name={{name}}
  #SBATCH --account={{account}}
  #SBATCH --partition={{queue}}
  #SBATCH --nodes={{nodes}}
  #SBATCH --time={{walltime}}
  #SBATCH --output={{log}}
  #SBATCH --ntasks-per-node={{ranks_per_node}}
  #SBATCH --gres=gpu:{{ranks_per_node}}
  #SBATCH --exclusive

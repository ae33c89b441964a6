# snakemake all --profile workflow/profiles/slurm
#
# Fill in the account and the two partitions; null leaves the choice to the cluster.
# docs/cluster.md explains the rest.

default-resources:
  slurm_account: null
  slurm_partition: null

set-resources:
  train:                   # every job that runs a model takes these, unless `device` is cpu
    slurm_partition: null  # the one with GPUs
    gpu: 1                 # sbatch --gpus
    # gpu_model: a100
    # gres: "gpu:a100:1"   # sbatch --gres; in place of the two lines above

# The most that any one job asks for. Below that, each attempt asks for twice as much as the last.
resources:
  mem_mb: 64000
  runtime: 1440            # minutes
set-resource-scopes:
  runtime: local           # or the limit would hold for the sum of all jobs

executor: slurm
jobs: 100
retries: 3
latency-wait: 60
scheduler: greedy

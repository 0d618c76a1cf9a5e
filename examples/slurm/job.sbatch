#!/usr/bin/env bash
# One rank on each node, with a worker for each of its cores. Submit it from a folder that all nodes
# share:  sbatch job.sbatch pagerank web.blocks -o ranks.tsv
# If Slurm requeues the job, it goes on from its last checkpoint.
#SBATCH --job-name=blockgraph
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --requeue
set -euo pipefail

srun --kill-on-bad-exit=0 --cpu-bind=none blockgraph run "$@" \
  --transport tcp --rendezvous "rendezvous-$SLURM_JOB_ID" \
  --checkpoint "checkpoint-$SLURM_JOB_ID" --resume

#!/usr/bin/env bash
# A search across 16 nodes that requeues itself until it is done: sbatch scripts/slurm-example.sbatch
# It has not been run on a Slurm cluster. docs/clusters.md explains the choices.
#SBATCH --job-name=tilecensus
#SBATCH --nodes=16
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=8:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# A requeued job may get other nodes, so this must be on a shared file system. For the nodes' own disks, name
# the nodes with --nodelist, and use a folder that outlives the job.
work_dir=${WORK_DIR:-$PWD/work-4x4-mtm}

# The time limit falls short of Slurm's, so that the search stops by itself, with status 75.
status=0
srun --mpi=pmix --cpu-bind=none --kill-on-bad-exit \
  tilecensus run 4x4 --metric mtm --work-dir "$work_dir" --time-limit 7h45m --out 4x4-mtm || status=$?

# Once one rank has exited with 75, srun may kill the others and report that. A full disk gives 75 as well, so
# there is an end to the attempts.
if [[ $status =~ ^(75|137|143)$ ]] && ((${SLURM_RESTART_COUNT:-0} < 20)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

#!/usr/bin/env bash
# A search across 16 nodes that requeues itself until it is done: sbatch scripts/slurm-example.sbatch
# It has not been run on a Slurm cluster. docs/overnight.md explains the choices.
#SBATCH --job-name=tilecensus-4x4-mtm
#SBATCH --dependency=singleton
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
# A quarter of an hour short of --time, so that the search stops by itself.
search_seconds=${SEARCH_SECONDS:-$((8 * 3600 - 15 * 60))}
most_restarts=20

output=$(mktemp)
trap 'rm -f "$output"' EXIT
status=0
SECONDS=0
srun --mpi=pmix --cpu-bind=none --kill-on-bad-exit \
  tilecensus run 4x4 --metric mtm --work-dir "$work_dir" --time-limit "${search_seconds}s" --out 4x4-mtm 2>&1 |
  tee "$output" || status=$?

# The status alone cannot tell. A full disk gives 75 too, and a rank that srun kills gives 137 or 143, whether the
# first to exit had stopped or failed. The message comes only after an orderly stop, and the clock rules out a signal.
stopped_at_time_limit() {
  [[ $status =~ ^(75|137|143)$ ]] && ((SECONDS >= search_seconds)) &&
    grep -qF 'stopped; the same command resumes' "$output"
}

if stopped_at_time_limit && ((${SLURM_RESTART_COUNT:-0} < most_restarts)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

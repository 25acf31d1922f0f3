#!/usr/bin/env bash
# Renders one video on a Slurm cluster: a job array of shards with one GPU each, and a join that waits for it.
#
#   samples/slurm.sh SHARDS INPUT OUTPUT [lcdfx options]
#
# The files, and lcdfx on PATH, must be the same on every node. Slurm's own variables choose the rest, such as
# SBATCH_PARTITION and SBATCH_TIMELIMIT for the jobs, and SLURM_PARTITION for the planning step.
# CPUS is the number of cores for each shard. Prints the IDs of the array and of the join.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 SHARDS INPUT OUTPUT [lcdfx options]" >&2
  exit 2
fi
shards=$1 input=$2 output=$3
shift 3
shard_resources=(--nodes=1 --ntasks=1 --gres=gpu:1 --cpus-per-task="${CPUS:-8}")

# The plan chooses the encoder and its threads, so it is made on the kind of node that will render.
srun "${shard_resources[@]}" --job-name=lcdfx-plan lcdfx plan --shards "$shards" "$@" -- "$input" "$output"

# File names travel as the job's arguments, never as part of its script.
array=$(sbatch --parsable "${shard_resources[@]}" --job-name=lcdfx-shard --array="1-$shards" --requeue \
  --open-mode=append /dev/stdin "$output" <<'JOB'
#!/bin/sh
exec lcdfx shard -- "$1" "$SLURM_ARRAY_TASK_ID"
JOB
)
array=${array%%;*}

# It runs however the shards end, so that its log names any that failed.
join=$(sbatch --parsable --job-name=lcdfx-join --dependency="afterany:$array" /dev/stdin "$output" <<'JOB'
#!/bin/sh
exec lcdfx join -- "$1"
JOB
)
echo "$array ${join%%;*}"

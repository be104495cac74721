#!/bin/bash
# One batch, spread over the tasks of an array. Usage: sbatch array.sbatch JOBS.toml RESULTS
# The results folder must be on a file system that every node sees.
#SBATCH --job-name=statewave-batch
#SBATCH --array=1-8
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=08:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT
statewave batch "${1:?the file of jobs}" -o "${2:?the results folder}" --shard "$shard" --grace 90 &
batch=$!

# Two minutes before the time is up, the batch stops and goes back into the queue. It will skip the
# jobs that are finished, and resume those with checkpoint = true.
trap 'kill -TERM "$batch"; wait "$batch"; exec scontrol requeue "$SLURM_JOB_ID"' USR1
wait "$batch"

#!/bin/bash
# One search on eight GPUs of two nodes. Usage: sbatch mpi.sbatch CHECKPOINT MODEL [OPTION...]
# The checkpoint folder must be on a file system that every node sees.
#SBATCH --job-name=statewave-mpi
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=8
#SBATCH --mem=0
#SBATCH --time=08:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

checkpoint=${1:?the checkpoint folder}
shift
# Told to stop, mpirun waits this many seconds, sends SIGTERM, and gives the ranks as long again to
# save. Twice the number must be less than the warning above.
mpirun -n "$SLURM_NTASKS" --bind-to none --mca odls_base_sigkill_timeout 120 \
  statewave check "$@" --checkpoint "$checkpoint" --checkpoint-every 300 &
search=$!

# Five minutes before the time is up, the search stops and goes back into the queue. The same
# command then resumes from the last checkpoint.
trap 'kill -TERM "$search"; wait "$search"; exec scontrol requeue "$SLURM_JOB_ID"' USR1
wait "$search"

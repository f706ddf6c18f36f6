#!/bin/sh
# One shard of a campaign for each task of a Slurm array. In a folder that all nodes share:
#
#     sbatch --array=0-15 fuzz.slurm.sh src/ --time 2d
#     jmlfuzz status --watch
#     jmlfuzz merge
#
# The arguments are those of `jmlfuzz run`. JMLFUZZ names the binary, if it is not on PATH.
#SBATCH --job-name=jmlfuzz
#SBATCH --array=0-3
#SBATCH --cpus-per-task=2
# For each worker's heap, and the JVM that confirms its findings.
#SBATCH --mem-per-cpu=3G
# A task that is preempted goes on from its saved inputs.
#SBATCH --requeue
#SBATCH --open-mode=append
# Time to write the summary before the job's limit. A task that is stopped so ends with status 143,
# or 1 if it has findings. Give sbatch a longer --time than jmlfuzz, since building and confirming
# come on top, and let a later job depend on this one with afterany.
#SBATCH --signal=B:TERM@120
set -eu

# Through exec, that signal reaches jmlfuzz. It reads its share from the array's variables.
exec "${JMLFUZZ:-jmlfuzz}" run -j "${SLURM_CPUS_PER_TASK:-1}" "$@"

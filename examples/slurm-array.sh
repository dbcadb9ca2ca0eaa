#!/bin/sh
# Spreads a batch or a library over a Slurm array, then gathers it. The folder must be one that all
# nodes share. Set sbatch's own options in its environment, as in SBATCH_PARTITION=long.
# Usage: slurm-array.sh SHARDS batch|library ARGUMENT...
set -eu
if [ $# -lt 3 ]; then
    echo "Usage: slurm-array.sh SHARDS batch|library ARGUMENT..." >&2
    exit 2
fi
shards=$1
shift
program=$(command -v "${BEADSYNTH:-beadsynth}") || {
    echo "Cannot find beadsynth; put it on the PATH, or name it in BEADSYNTH." >&2
    exit 2
}

job=$(mktemp)
trap 'rm -f "$job"' EXIT
cat >"$job" <<'END'
#!/bin/sh
if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
    set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
fi
exec "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}"
END

array=$(sbatch --parsable --job-name beadsynth --array "1-$shards" "$job" "$program" "$@")
# However the shards end, the last run does whatever they left undone.
sbatch --job-name beadsynth-gather --dependency "afterany:${array%%;*}" "$job" "$program" "$@"

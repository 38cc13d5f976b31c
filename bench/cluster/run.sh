#!/bin/sh
# run.sh MAY CORES [SCRIPT]... times the last line of each script here: on one thread, on CORES threads,
# and on CORES ranks of one thread. Each figure is the median of RUNS runs, by default 3.
set -eu
here=$(dirname "$0")
may=$1
cores=$2
shift 2
[ $# -gt 0 ] || set -- "$here"/*.may
log=$(mktemp)
trap 'rm -f "$log"' EXIT

median() {
    for _ in $(seq "${RUNS:-3}"); do
        "$@" --timing --stats 2>"$log" >/dev/null </dev/null
        sed -n 's/.*: time \([0-9.]*\) s.*/\1/p' "$log" | tail -n 1
    done | sort -n | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}

echo "| script | 1 thread | $cores threads | $cores ranks | ranks' share of the threads' speed | sent |"
for script in "$@"; do
    one=$(median "$may" -j1 "$script")
    threads=$(median "$may" -j"$cores" "$script")
    ranks=$(median "$here/../../tests/cluster/launch.sh" "$cores" "$may" --mpi -j1 "$script")
    share=$(awk "BEGIN { printf \"%.0f%%\", 100 * $threads / $ranks }")
    sent=$(sed -n 's/^ranks: .*; \(.*\) sent$/\1/p' "$log")
    echo "| $(basename "$script" .may) | $one s | $threads s | $ranks s | $share | $sent |"
done

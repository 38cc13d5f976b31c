#!/bin/sh
# ranks.c on 1, 2, 3 and 5 ranks.
set -eu
command -v mpirun >/dev/null || exit 77
for ranks in ${MAY_TEST_RANKS:-1 2 3 5}; do
    CK_FORK=no "$(dirname "$0")/launch.sh" "$ranks" tests/cluster/ranks </dev/null
done

#!/bin/sh
# Runs the example scripts. Each prints what its .out file has, and then perhaps C code. That of the
# pendulum is compiled, and held to the laws of motion by pendulum.c.
set -eu
source=$(dirname "$0")/..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for script in "$source"/doc/examples/*.may; do
    printed=$scratch/$(basename "$script" .may).c
    ./may "$script" >"$printed"
    sed '/^#include/,$d' "$printed" | diff "${script%.may}.out" -
done

# shellcheck disable=SC2086
${CC:-cc} -std=c99 -O1 -Wall -Werror -o "$scratch/pendulum" "$scratch/pendulum.c" \
    "$source/tests/pendulum.c" -lm
"$scratch/pendulum"

#!/bin/sh
# Runs the example programs in the folder given, or in the build tree, and checks what they print.
set -u
folder=${1:-doc/examples}
failures=0

# expect PROGRAM OUTPUT [ARGUMENT]
expect() {
    if ! output=$("$folder/$1" ${3:+"$3"}) || [ "$output" != "$2" ]; then
        printf '%s printed:\n%s\n' "$1" "$output"
        failures=$((failures + 1))
    fi
}

ring='P2 10 7 255
  0   0   0  90  90  90  90   0   0   0
  0   0 127 127  90  90 127 127   0   0
  0  90 127   0   0   0   0 127  90   0
  0  90  90   0   0   0   0  90  90   0
  0  90 127   0   0   0   0 127  90   0
  0   0 127 127  90  90 127 127   0   0
  0   0   0  90  90  90  90   0   0   0'
expect edges "$ring" cpu
[ -z "${OPENCL:-}" ] || expect edges "$ring" opencl
expect first_steps 'x^2 + 2*x + 1
x^2*exp(x) - exp(x)
error: division by zero'
expect hermite '16*x^4 - 48*x^2 + 12, as at the prompt'
expect main_job '135751 terms'
expect many_points 'the least value is -0.037721, at x = 0.8246'
expect own_function '[log(2), 2/(exp(-2*x) + 1), 3183]'
expect own_type 'dual(23/3, 28/9)'
expect spawn_sync '[4*x^3 + 30*x^2 + 70*x + 50, 2*x*cos(x^2)]'
[ "$failures" = 0 ]

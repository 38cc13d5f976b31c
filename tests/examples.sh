#!/bin/sh
# Runs the example programs in the folder given, or in the build tree, and checks what they print.
set -u
folder=${1:-doc/examples}
failures=0

expect() {
    if ! output=$("$folder/$1") || [ "$output" != "$2" ]; then
        printf '%s printed:\n%s\n' "$1" "$output"
        failures=$((failures + 1))
    fi
}

expect first_steps 'x^2 + 2*x + 1
x^2*exp(x) - exp(x)
error: division by zero'
expect many_points 'the least value is -0.037721, at x = 0.8246'
expect spawn_sync '[4*x^3 + 30*x^2 + 70*x + 50, 2*x*cos(x^2)]'
[ "$failures" = 0 ]

#!/bin/sh
# may --mpi, with the thresholds as they are: the same output as alone, a sum that fits on no one rank,
# and each way to stop.
set -eu
command -v mpirun >/dev/null || exit 77
launch=$(cd "$(dirname "$0")" && pwd)/launch.sh
may=$PWD/may
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "$1" >&2 && cat err >&2 && exit 1; }

# ranks COUNT ARGUMENT... sets `status`, and leaves the files out and err.
ranks() {
    count=$1
    shift
    status=0
    "$launch" "$count" "$may" -j1 "$@" --mpi >out 2>err </dev/null || status=$?
}

# stops STATUS MESSAGE: the last run has ended so, and has said it once.
stops() {
    if [ "$status" != "$1" ] || [ "$(grep -c "$2" err)" != 1 ] || [ "$(grep -c 'error' err)" -gt 1 ]; then
        fail "expected status $1 and one '$2', and got status $status"
    fi
}

# The product takes 33 MB.
cat >large.may <<'END'
f = expand((1 + x + y + 2*z^2 + 3*t^3 + 5*u^5)^10*(1 + u + t + 2*z^2 + 3*y^3 + 5*x^5)^10)
nterms(f)
f = diff(f, x)
save("f.mayb", f)
clear(f)
f = load("f.mayb")
coeff(f, x, 57)
subs(f, [x = 1, y = -1, z = 1/2, t = 0])
sum(nops(factor(x^k - 1)), k, 1, 300)
END
"$may" large.may >expected
mv f.mayb expected.mayb
ranks 4 --max-memory 30M --stats large.may
if [ "$status" != 0 ] || ! cmp out expected || ! cmp f.mayb expected.mayb; then
    fail 'the ranks differ from one process'
fi
grep -q '^ranks: 4; the others did [1-9]' err || fail 'the statistics lack the ranks'

ranks 3 --max-memory 30M -e 'f = load("f.mayb"); degree(f, x)'
stops 1 'needs the whole of a sum in bands'
ranks 2 --timeout 0.2 -e 'sum(nterms(ifactor(3^(150 + k) + 2)), k, 1, 10^4)'
stops 1 'the time limit of 0.2 s has passed'
ranks 2 --nonsense
stops 2 'unrecognized option'

# One rank has too little memory for its share.
status=0
"$launch" 1 "$may" --mpi -e 'nterms(load("f.mayb"))' : -n 1 "$may" --mpi --max-memory 12M \
    >out 2>err </dev/null || status=$?
stops 1 'rank 1: out of memory'

# A rank is killed while the file is being replaced again and again.
# shellcheck disable=SC2016
"$launch" 1 "$may" --mpi -e 'f = load("f.mayb"); print(1); while true { save("f.mayb", f) }' : \
    -n 1 sh -c 'echo $$ >pid; exec "$0" --mpi' "$may" >out 2>err </dev/null &
job=$!
while ! grep -q f.mayb out && kill -0 "$job"; do sleep 0.05; done
kill -KILL "$(cat pid)"
! wait "$job" || fail 'the job outlived a rank'
cmp f.mayb expected.mayb

#!/bin/sh
# The may command: its sources of input, its streams and its exit statuses.
set -u
may=$PWD/may
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
failures=0

# expect STATUS OUTPUT ERRORS ARGUMENT...: ERRORS is a shell pattern.
expect() {
    status=$1 output=$2 errors=$3
    shift 3
    "$may" "$@" >out 2>err <in
    found=$?
    # shellcheck disable=SC2254
    case $(cat err) in
    $errors) [ "$found" = "$status" ] && [ "$(cat out)" = "$output" ] && return ;;
    esac
    echo "may $*: status $found"
    cat out err
    failures=$((failures + 1))
}

printf 'a = (x +\n 1)\nexpand(a^2)\n' >in
printf '\357\273\277#!/usr/bin/env may\r\nb = 2\r\nb^10' >saved.may
printf '1\n\nf(2,\n\t3 +* 4)\n5\n' >bad.may
printf '\377\3761\000' >wide.may
printf '1\000\n\000' >unmarked.may
printf '2\302\267\317\200*x\302\240\342\210\222\t2\303\2273' >pasted.may
# Statements that are longer than one read, on many lines and on one.
{
    echo 'nterms('
    seq 30000 | sed 's/.*/+ x^&/'
    echo ')'
    echo "nterms($(seq -s ' + x^' 30001))"
    echo '1/0'
} >long.may

expect 0 'x^2 + 2*x + 1' ''
expect 0 135751 '' -j 3 -e 'f = expand((1+x+y+z+t)^20); nterms(expand(f*(f+1)))'
expect 0 '1024
x^2 + 2*x + 1
2*x + 3' '' saved.may - -e 'b*a + 1'
printf '* Printed by FORM.\nF =\n - 12\\\n  3*x\n - i_;\n' >printed.frm
expect 0 'x**2 + E' '' --to sympy -e 'E + x x' --from Mathematica
expect 0 '-123' '' --from form printed.frm --from may -e 'diff(F, x)'
expect 0 '2*Sin[x]' '' -e 'a = 2' --from maxima -e 'a*sin(x)$' --to mathematica
expect 1 '' "-e:1:5: error: SymPy's zoo has no counterpart*" --from sympy -e 'x + zoo'
expect 1 '' '-e:1:1: error: a list has no counterpart in FORM*' --to form -e '[1]'
expect 1 '' '-e:1:5: error: at 1:3 of the text: *' -e '1 + parse("x y", "maple")'
expect 2 '' 'may: a syntax is *' --from reduce -e 1
expect 0 '' '' -e ''
expect 0 -x '' --threads=1 -e -x
expect 0 'x + 1' 'workers: 0*' --stats -j 8 -e 'x+1'
expect 1 1 'bad.may:4:5: error: expected a value, but found ?\*?
   3 +\* 4)
      ^' bad.may -e 6
expect 1 '' '-e:1:2: error: division by zero*' -e '1/0'
expect 1 '' '-e:1:5: error: *the text ends*' -e 'f(x,'
expect 1 '' 'may: cannot read wide.may: *UTF-16*' wide.may
expect 1 '' 'may: cannot read unmarked.may: *UTF-16*' unmarked.may
expect 1 '' '/dev/zero:1:1: error: *' /dev/zero
expect 0 '2*pi*x - 6' '' pasted.may
expect 1 '30000
30001' 'long.may:30004:2: error: division by zero*' long.may
expect 0 1.0000000000000000001 '' --precision 200 -e '1 + 1e-19'
expect 0 '' '-e:1: time *' --timing -e 'a = 1'
expect 0 1 '' --timeout 1e9 --max-memory 1GiB -e 1
expect 1 '' '*time limit of 0.01 s*' --timeout 0.01 -e 'sum(sum(mod(j*k, 7), j, 1, 10^5), k, 1, 10^5)'
expect 1 '' '-e:1:*limit*' --max-memory 20M -e 'nterms(expand((1+x+y+z+t+u)^60))'
expect 0 '' '*memory: *kernels: *[a-z] [1-9]*' --stats -e 'f = expand((1+x+y)^9); g = expand(f*(f+1))'
for wrong in --timeout=-1 --timeout=nan --timeout=1x --timeout= --max-memory=1Q --max-memory=12 \
    --max-memory=1e30 --precision=0 --precision=1.5 --threads=0x2; do
    expect 2 '' "*'${wrong#*=}'*--help*" "$wrong" -e 1
done
expect 1 '' 'may: cannot read absent.may: *' absent.may
expect 1 '' 'may: cannot read .: *' .
expect 2 '' '*--help*' --nonsense
expect 2 '' '*threads*' -j 0 -e 1
expect 2 '' '*threads*' -j 2x -e 1
expect 2 '' '*--help*' -e
expect 0 'x + 1' '' --device cpu -e 'x+1'
expect 2 '' '*auto, cpu, opencl or opencl:N*' --device gpu -e 1
if ! "$may" --list-devices 2>&1 | grep -q 'built without OpenCL'; then
    "$may" --list-devices | grep -q '^opencl:0 .* units' || failures=$((failures + 1))
    expect 0 'x + 1' '' --device opencl:0 -e 'x+1'
    expect 1 '' 'may: there is no such OpenCL device*' --device opencl:999 -e 1
fi

"$may" --help | grep -q -- --threads || failures=$((failures + 1))
"$may" --version | grep -q '^may [0-9]' || failures=$((failures + 1))
if "$may" -e 'x+1' >/dev/full 2>err || ! grep -q 'cannot write' err; then
    echo 'a full disk went unnoticed'
    failures=$((failures + 1))
fi
if "$may" -e 1 >&- 2>err || ! grep -q 'cannot write' err; then
    echo 'a closed output went unnoticed'
    failures=$((failures + 1))
fi
# Without a reader, endless input must still end.
[ "$(yes 'x + 1' 2>/dev/null | "$may" 2>/dev/null | head -n 1)" = 'x + 1' ] ||
    failures=$((failures + 1))
# The time limit holds even where the job cannot be cancelled, as while it opens a pipe.
mkfifo silent
expect 1 '' 'may: *time limit*' --timeout 0.01 silent

# Many threads in a small address space. A sanitizer's shadow memory is past any such limit.
factorings='length(seq(factor(expand((x + k*y + z + 1)^4*(x^2 - k*y*z + 3)^2)), k, 1, 100))'
if ! nm "$may" 2>/dev/null | grep -q '__[at]san_init'; then
    for limit in '-v 150000' '-v 400000' '-v 1000000' '-d 400000'; do
        for threads in 32 1024; do
            # shellcheck disable=SC2086,SC3045
            (ulimit $limit && "$may" -j $threads -e "$factorings") >out 2>err
            [ "$(cat out)" = 100 ] && continue
            echo "ulimit $limit; may -j $threads: $(cat out err)"
            failures=$((failures + 1))
        done
    done
fi

# With an empty folder of vendors, the loader finds no platform.
mkdir vendors
export OCL_ICD_VENDORS="$work/vendors"
unset OCL_ICD_FILENAMES
expect 0 "cpu       libmay's own threads" 'may: there is no OpenCL device: *' --list-devices
expect 1 '' 'may: there is no OpenCL device: *' --device opencl -e 1
expect 0 'x + 1' '' --device auto -e 'x+1'
[ "$failures" = 0 ]

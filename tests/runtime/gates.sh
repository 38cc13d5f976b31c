#!/bin/sh
# The generator of gates depends on no comment of may.h, and fails on what it cannot classify.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
header=$source/include/may.h

gates() {
    awk -v part=gates -f "$source/src/runtime/gates.awk"
}

expected=$(gates <"$header")
echo "$expected" | grep -q '^may_t may_expand('

# Every word of every comment becomes another.
reworded=$(awk '{
    start = inside ? 1 : index($0, "/*")
    if (start > 0) {
        comment = substr($0, start)
        inside = comment !~ /\*\//
        gsub(/[A-Za-z]+/, "word", comment)
        $0 = substr($0, 1, start - 1) comment
    }
    print
}' "$header")
[ "$reworded" != "$(cat "$header")" ]
[ "$(printf '%s\n' "$reworded" | gates)" = "$expected" ]

refused() {
    if message=$(gates 2>&1 >/dev/null); then
        echo "no failure, where it should say: $1" && exit 1
    fi
    echo "$message" | grep -q "$1"
}

{ echo 'double may_novel(may_t x);' && cat "$header"; } | refused 'may_novel, which returns double'
{ echo 'may_t may_novel(may_t);' && cat "$header"; } | refused 'a parameter without a name'
{ printf 'may_t\nmay_novel(may_t x);\n' && cat "$header"; } | refused 'must stand on its line'
grep -v 'may_kernel_worker(' "$header" | refused 'does not declare may_kernel_worker'

#!/bin/sh
# The shared library as hosts meet it: its exports, its needs, dlopen and dlclose, and C++.
# shellcheck disable=SC2086
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
library=$PWD/.libs/libmay.so
# A sanitizer's library cannot be loaded into a plain program.
if [ ! -e "$library" ] || nm -D "$library" | grep -q '__[at]san_init'; then
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in $(nm -D --defined-only "$library" | awk '{ print $3 }'); do
    case $name in may_*) grep -qw "$name" "$source"/include/*.h && continue ;; esac
    echo "$name is exported, and is not in may.h"
    exit 1
done

# A late dlopen has little room for thread-local storage, and OpenCL is loaded when it is wanted.
[ "$(($(readelf -lW "$library" | awk '$1 == "TLS" { print $6 }')))" -le 64 ]
readelf -d "$library" | grep -q OpenCL && exit 1

# A library that is loaded first stands in for another FLINT.
echo 'char flint_version[] = "1.6.0";' | ${CC:-cc} -shared -fPIC -x c -o "$scratch/other.so" -
LD_PRELOAD=$scratch/other.so ./may -e '1 + x' 2>&1 | grep -q 'has loaded FLINT 1.6.0'

${CC:-cc} ${CPPFLAGS:-} -I"$source/include" -o "$scratch/loading" "$source/tests/runtime/loading.c" -pthread -ldl
"$scratch/loading" "$library"

if command -v c++ >/dev/null; then
    c++ ${CPPFLAGS:-} -std=c++11 -Wall -Wextra -Werror -I"$source/include" -o "$scratch/cplusplus" \
        "$source/tests/runtime/cplusplus.cc" "$library" -Wl,-rpath,"$PWD/.libs"
    "$scratch/cplusplus"
fi

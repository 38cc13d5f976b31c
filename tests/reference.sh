#!/bin/sh
# Each function of the public header has a row in the C reference, with the names of its parameters.
# The reference names no other.
set -eu
source=${srcdir:-.}
# shellcheck disable=SC2016
listed=$(sed -n 's/^| \(`[^|]*\)|.*/\1/p' "$source/doc/reference.md" |
    grep -o 'may_[a-z0-9_]*[^`]*')
# Types end in _t, and private names in _. A parameter is the last word before a comma or bracket.
declared=$(sed '/^#include/d' "$source/include/may.h" | ${CC:-cc} -E -P - | tr -s ' \n' ' ' |
    sed 's/{[^{}]*}/;/g; s/(\*\([a-z_]*\))([^()]*)/\1/g; s/\[[^]]*\]//g' | tr ';' '\n' |
    grep -o '\<may_[a-z0-9_]*([^()]*)' | grep -v '^[a-z0-9_]*_t\?(' |
    sed 's/(void)/()/; s/\([(,]\)[^(),]*[ *]\([a-z0-9_.]\{1,\}\)/\1 \2/g; s/( /(/')
[ -n "$declared" ] && [ -n "$listed" ]

status=0
echo "$declared" | grep -Fxv "$listed" && echo 'These are not in doc/reference.md.' && status=1
echo "$listed" | grep -Fxv "$declared" && echo 'These are not in may.h.' && status=1
exit $status

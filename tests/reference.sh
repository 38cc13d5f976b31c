#!/bin/sh
# Each function of the public header has a row in the C reference, which names no other.
set -eu
source=${srcdir:-.}
code=$(sed '/^#include/d' "$source"/include/*.h | ${CC:-cc} -E -P -)
# shellcheck disable=SC2016
listed=$(sed -n 's/^| \(`[^|]*\)|.*/\1/p' "$source/doc/reference.md" | grep -o 'may_[a-z0-9_]*')
# Types end in _t, and private names in _.
declared=$(echo "$code" | grep -o '\<may_[a-z0-9_]*(' | tr -d '(' | grep -v '_t\?$')
[ -n "$declared" ] && [ -n "$listed" ]

status=0
echo "$declared" | grep -Fxv "$listed" && echo 'These are not in doc/reference.md.' && status=1
echo "$listed" | grep -Fxv "$declared" && echo 'These are not in may.h.' && status=1
exit $status

#!/bin/sh
# Runs each row of the manual's "input | value" tables, and compares the text.
set -eu
# shellcheck disable=SC2016
rows=$(sed -n '/^| input | value/,/^$/s/^| `\([^`]*\)` | `\([^`]*\)` |.*/\1|\2/p' \
    "${srcdir:-.}"/doc/*.md)
[ -n "$rows" ]
status=0
while IFS='|' read -r input value; do
    printed=$(./may -e "$input")
    [ "$printed" = "$value" ] || { echo "$input prints $printed, not $value" && status=1; }
done <<END
$rows
END
exit $status

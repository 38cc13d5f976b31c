#!/bin/sh
# run.sh parser|foreign|loader [LIBFUZZER-FLAG]...
# Runs a fuzzer from the build folder. Its seeds are the examples of the manual and of help(), as
# text or as records; other systems also get the texts of their tables and tests.
# Put an input that shows a fault under tests/fuzz/kept/ once that is mended.
set -eu
target=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
may=$PWD/may
mkdir -p "fuzz/$target/corpus" "fuzz/$target/seeds"
cd "fuzz/$target"

names=$("$may" -e 'help()' | tr -cs 'A-Za-z0-9_' '\n')
{
    for name in $names; do
        "$may" -e "help(\"$name\")" 2>/dev/null | sed -n 's/^ *> //p'
    done
    # shellcheck disable=SC2016
    sed -n '/^| input | value/,/^$/s/^| `\([^`]*\)` |.*/\1/p' "$here"/../../doc/*.md
} >examples

syntaxes='sympy mathematica maple maxima form'
count=0
while IFS= read -r example; do
    count=$((count + 1))
    if [ "$target" = parser ]; then
        printf '%s\n' "$example" >"seeds/$count"
    elif [ "$target" = foreign ]; then
        index=0
        for syntax in $syntaxes; do
            { printf %s $index && "$may" --to "$syntax" -e "$example"; } >"seeds/$count-$index" 2>&1 || true
            index=$((index + 1))
        done
    elif "$may" -e "$example" -e 'save("seed", %)' >/dev/null 2>&1; then
        tail -c +25 seed >"seeds/$count"
    fi
done <examples
for file in "$here"/../files/*.mayb; do
    [ "$target" != loader ] || tail -c +25 "$file" >"seeds/$(basename "$file")"
done
index=0
for syntax in $syntaxes; do
    [ "$target" = foreign ] || break
    sed -n "/^START_TEST(${syntax}_is_read/,/^END/p" "$here/../exchange/reading.c" |
        cat - "$here/../../src/exchange/$syntax.c" | grep -o '{"[^"]*"' |
        while IFS= read -r text; do
            count=$((count + 1))
            text=${text#??}
            printf '%s%b\n' $index "${text%?}" >"seeds/$syntax-$count"
        done
    index=$((index + 1))
done

for name in $names antiderivative integral e pi inf true false and or '<' '<=' == != '>=' '>'; do
    if [ "$target" != loader ]; then
        printf '"%s("\n' "$name"
    else
        printf '"\\x05\\x%02x%s"\n' "${#name}" "$name"
    fi
done >dictionary
[ "$target" = loader ] || cat "$here/syntax.dict" >>dictionary

MAY_FUZZ_TARGET=$target exec ../fuzzer -dict=dictionary -max_len=1024 -timeout=60 \
    -rss_limit_mb=3000 -entropic_scale_per_exec_time=1 "$@" corpus seeds "$here/kept/$target"

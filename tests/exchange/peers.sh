#!/bin/sh
# Runs peers.py against those of SymPy, Maxima and FORM that are installed, and is skipped if none
# is. MAY_TEST_PEERS=all requires all three, and MAY_TEST_PEERS=none skips it.
set -eu
[ "${MAY_TEST_PEERS:-}" != none ] || exit 77
python=
for candidate in python3 /usr/bin/python3 ${PYTHON:-}; do
    if "$candidate" -c 'import sympy' 2>/dev/null; then
        python=$candidate
    fi
done
python=${python:-$(command -v python3 || true)}
if [ -z "$python" ]; then
    [ "${MAY_TEST_PEERS:-}" = all ] || exit 77
    exit 1
fi
exec "$python" "${srcdir:-.}/tests/exchange/peers.py" ./may

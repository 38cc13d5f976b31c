#!/bin/sh
# Runs singular.py, and is skipped without Singular. MAY_TEST_PEERS is as for tests/exchange/peers.sh.
set -eu
[ "${MAY_TEST_PEERS:-}" != none ] || exit 77
[ "${MAY_TEST_PEERS:-}" = all ] || command -v Singular >/dev/null || exit 77
exec python3 "${srcdir:-.}/tests/ideal/singular.py" ./may

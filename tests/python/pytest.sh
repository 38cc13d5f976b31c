#!/bin/sh
# Runs the tests of the Python package, from the build folder. The arguments go to pytest.
set -eu
[ -f venv/requirements.txt ] || exit 77
export PYTHONPATH="$PWD/python/lib"
# Several processes import the same packages, which pip has not compiled.
unset PYTHONDONTWRITEBYTECODE
exec venv/bin/python -m pytest -q -p no:cacheprovider "$(dirname "$0")" "$@"

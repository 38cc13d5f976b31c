"""SymPy's side of the benchmark. It talks as runner.c does."""

import sys
import time
from typing import Any

import sympy  # type: ignore[import-untyped, import-not-found, unused-ignore]

REPEATS = 3
PATIENCE = 0.2

X = sympy.Symbol("x")
NAMES = {name: sympy.Symbol(name, positive=True) for name in "abcnpqk"}
NAMES |= {"x": X, "inf": sympy.oo, "ceil": sympy.ceiling, "lambertw": sympy.LambertW}


def compute(f: Any, place: list[Any]) -> Any:
    try:
        if not place:
            return sympy.integrate(f, X, conds="none")
        point, side = place
        return sympy.limit(f, X, point, ("+-", "+", "-")[int(side)])
    except Exception as error:  # noqa: BLE001 (it gives up with errors of many kinds)
        return "none" if "does not exist" in str(error) else "failed"


def written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value.has(sympy.AccumBounds, sympy.zoo):
        return "none"
    if value.has(sympy.Integral, sympy.Limit, sympy.nan):
        return "failed"
    return str(value.replace(sympy.exp_polar, sympy.exp))


def main() -> None:
    print(sympy.__version__, flush=True)
    for line in sys.stdin:
        f, *place = (sympy.sympify(field, NAMES) for field in line.split("\t"))
        times: list[float] = []
        while len(times) < REPEATS and min(times, default=0) < PATIENCE:
            sympy.core.cache.clear_cache()
            start = time.process_time()
            value = compute(f, place)
            times.append(time.process_time() - start)
        print(f"{min(times):.9f}\t{written(value)}", flush=True)


if __name__ == "__main__":
    main()

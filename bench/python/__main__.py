"""The workloads of the group `python`, for the package may, symengine.py or SymPy.

It has the options and the report of bench/harness.c, after the name of the package.
"""

import argparse
import importlib
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

PRIME = 2**61 - 1
EXACT_POINT = (2, 3, 5, 7, 11)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("package", choices=["may", "symengine", "sympy"])
parser.add_argument("workload")
parser.add_argument("-j", dest="threads", type=int, default=1)
parser.add_argument("-r", dest="repeats", type=int, default=5)
parser.add_argument("-b", dest="budget", type=int, default=0)
parser.add_argument("-l", dest="limit", type=int, default=0)
parser.add_argument("-m", dest="mode", default="")
options = parser.parse_args()

cas: Any = importlib.import_module(options.package)
x, y, z, t, u = cas.symbols("x y z t u")


@dataclass
class Job:
    """Only `run` is timed, unless it times itself. `check` gives the findings on its result."""

    run: Callable[[], Any]
    check: Callable[[Any], dict[str, object]] = lambda result: {}
    times_itself: bool = False


def at_floats(samples: list[Any]) -> dict[str, object]:
    return {"float": sum(float(each.subs({x: 0.25, y: 0.5, z: 0.75})) for each in samples)}


def operators() -> Job:
    def run() -> list[Any]:
        sin = cas.sin
        samples = []
        for k in range(1, 5001):
            value = sin((k * x + y) * z / y) ** 2 - x
            if k % 100 == 0:
                samples.append(value)
        return samples

    return Job(run, at_floats)


def small() -> Job:
    def run() -> list[Any]:
        sin, new, rule = cas.sin, z + 1, {y: z + 1}
        samples = []
        for k in range(1, 1001):
            value = (x / (1 + sin(x ** (y + k * x**2))) ** 2).diff(x)
            value = value.subs(y, new) if options.package == "may" else value.xreplace(rule)
            if k % 20 == 0:
                samples.append(value)
        return samples

    return Job(run, at_floats)


def product(a: Any, b: Any) -> Job:
    def check(result: Any) -> dict[str, object]:
        value = result.subs([x, y, z, t, u], EXACT_POINT)
        return {"terms": result.nterms(), "residue": int(value) % PRIME}

    a, b = a.expand(), b.expand()
    return Job(lambda: cas.expand(a * b), check)


def factor_one() -> Job:
    p = cas.expand(((1 + x + 2 * x**2) ** 150 + x) * ((2 - x + x**3) ** 100 + 3))
    return Job(p.factor, lambda result: {"terms": sum(each.nterms() for each in result.args)})


def compiled() -> Any:
    formula = cas.sin(x) * cas.exp(-(y**2) / 2) + (x**3 - 2 * x * y + 1) / cas.sqrt(1 + x**2 + y**2)
    if options.package == "symengine":
        return cas.Lambdify([x, y], formula, backend="llvm", cse=True)
    if options.package == "sympy":
        return cas.lambdify([x, y], formula, "numpy", cse=options.mode == "cse")
    return cas.lambdify([x, y], formula)


def arrays() -> Job:
    numpy = importlib.import_module("numpy")
    points = numpy.linspace(0, 4, 10**6), numpy.linspace(-1, 3, 10**6)
    arguments = [numpy.column_stack(points)] if options.package == "symengine" else points
    return Job(partial(compiled(), *arguments), lambda values: {"float": float(values.sum())})


def point() -> Job:
    function = compiled()

    def call() -> float:
        for k in range(10**5):
            value = function(1e-5 * k, 0.5)
        return float(value)

    def call_unchecked() -> float:
        """symengine.py's quickest way."""
        numpy = importlib.import_module("numpy")
        given, out, evaluate = numpy.array([0, 0.5]), numpy.empty(1), function.unsafe_real
        for k in range(10**5):
            given[0] = 1e-5 * k
            evaluate(given, out)
        return float(out[0])

    return Job(call_unchecked if options.mode == "unsafe" else call, lambda v: {"float": v})


def importing() -> Job:
    code = f"from time import perf_counter as now; t = now(); import {options.package}"
    command = [sys.executable, "-c", code + "; print(now() - t)"]
    return Job(lambda: float(subprocess.check_output(command)), times_itself=True)


def churn() -> Job:
    """Ten million operations, no two of which make the same value."""

    def work(first: int) -> None:
        for k in range(first, 5 * 10**6, 4):
            cas.sin(x + k)

    def run() -> None:
        threads = [threading.Thread(target=work, args=[first]) for first in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    return Job(run)


# The inputs of the large jobs are those of workloads.c, and the driver compares the results.
JOBS: dict[str, Callable[[], Job]] = {
    "operators": operators,
    "small": small,
    "fateman30": lambda: product((1 + x + y + z + t) ** 30, (1 + x + y + z + t) ** 30 + 1),
    "pearce12": lambda: product(
        (1 + x + y + 2 * z**2 + 3 * t**3 + 5 * u**5) ** 12,
        (1 + u + t + 2 * z**2 + 3 * y**3 + 5 * x**5) ** 12,
    ),
    "factor-one": factor_one,
    "arrays": arrays,
    "point": point,
    "import": importing,
    "churn": churn,
}


def forget() -> None:
    """So that a run finds none of its work done."""
    if options.package == "may":
        cas.free_unused()
    elif options.package == "sympy":
        cas.core.cache.clear_cache()


def main() -> None:
    print("version", cas.__version__, flush=True)
    if options.package == "may":
        cas.set_threads(options.threads)
    job = JOBS[options.workload]()
    first = time.perf_counter()
    for done in range(1, options.repeats + 1):
        result: Any = None
        forget()
        signal.alarm(options.limit)
        start = time.perf_counter()
        result = job.run()
        end = time.perf_counter()
        signal.alarm(0)
        print("seconds", result if job.times_itself else end - start, flush=True)
        if 0 < options.budget < (end - first) * (done + 1) / done:
            break
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print("megabytes", int(kilobytes) * 1024e-6)
    for key, value in job.check(result).items():
        print(key, value)


main()

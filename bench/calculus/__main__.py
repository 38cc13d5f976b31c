"""Gives the same integrals and limits to libmay, SymPy and Maxima, and checks their answers."""

import argparse
import importlib.util
import shutil
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

if importlib.util.find_spec("mpmath") is None:
    print("mpmath is absent: the calculus benchmark is skipped")
    sys.exit()

import numeric
import problems
from problems import Problem
from systems import Answer, Maxima, System, sympy_command

SETS: dict[str, Callable[[], list[Problem]]] = {
    "textbook": problems.textbook,
    "generated": lambda: problems.generated(200),
    "limits": problems.limits,
}
VERDICTS = ("solved", "wrong", "unchecked", "unsolved", "stopped")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/calculus", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="SET", help=f"of {', '.join(SETS)} (default: all)")
    add("--peers", default="sympy,maxima", help="none, or some of %(default)s")
    add("--limit", type=float, default=3, help="CPU seconds for one input (%(default)s)")
    add("--programs", type=Path, default=Path(), help="the folder of bench/calculus.bench")
    add("--verbose", action="store_true", help="show each answer on standard error")
    options = parser.parse_args()
    options.peers = set(options.peers.split(",")) - {"none"}
    if unknown := (set(options.names) - set(SETS)) | (options.peers - {"sympy", "maxima"}):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    return options


def start_systems(options: argparse.Namespace) -> list[System]:
    systems = [System("libmay", [str(options.programs.resolve() / "bench" / "calculus.bench")])]
    if "sympy" in options.peers and importlib.util.find_spec("sympy"):
        systems.append(System("SymPy", sympy_command()))
    if "maxima" in options.peers and shutil.which("maxima"):
        systems.append(Maxima("Maxima", ["maxima", "--very-quiet"]))
    for name in sorted(options.peers - {system.name.lower() for system in systems}):
        print(f"{name} is absent: skipped")
    return systems


def judge(problem: Problem, answer: Answer) -> str:
    if answer.text == "failed":
        return "stopped" if answer.stopped else "unsolved"
    if problem.point:
        right = numeric.is_limit(answer.text, problem.expected)
    else:
        right = numeric.is_antiderivative(answer.text, problem.expression)
    return "unchecked" if right is None else "solved" if right else "wrong"


def measure(name: str, systems: list[System], options: argparse.Namespace) -> bool:
    """Prints a row for each system, and returns whether libmay gave no wrong answer."""
    inputs = SETS[name]()
    own: dict[Problem, float] = {}
    sound = True
    for system in systems:
        verdicts: Counter[str] = Counter()
        seconds: dict[Problem, float] = {}
        for problem in inputs:
            answer = system.solve(problem, options.limit)
            verdict = judge(problem, answer)
            verdicts[verdict] += 1
            if verdict == "solved":
                seconds[problem] = answer.seconds
            if options.verbose or (verdict == "wrong" and system is systems[0]):
                fields = (system.name, verdict, f"{answer.seconds:.6f}", problem.expression)
                print(*fields, answer.text, sep="\t", file=sys.stderr)
        if system is systems[0]:
            own, sound = seconds, verdicts["wrong"] == 0
        ratios = [seconds[problem] / own[problem] for problem in seconds if problem in own]
        cells = [f"{name} ({len(inputs)})", f"{system.name} {system.version}"]
        cells += [f"{100 * verdicts[verdict] / len(inputs):.1f}%" for verdict in VERDICTS]
        cells.append(f"{1000 * statistics.median(seconds.values()):.3g} ms" if seconds else "")
        cells.append(f"{statistics.median(ratios):.0f}×" if ratios and seconds is not own else "")
        print(f"| {' | '.join(cells)} |", flush=True)
    return sound


def main() -> None:
    options = read_options()
    systems = start_systems(options)
    columns = ("set", "system", *VERDICTS, "median time", "libmay is faster by")
    print(f"\n## calculus\n\n| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    try:
        sound = [measure(name, systems, options) for name in options.names or SETS]
    finally:
        for system in systems:
            system.stop()
    print(
        f"\nAn input is stopped after {options.limit:g} s of CPU time. Times are of the inputs"
        " solved, and the last column is the median ratio on those that both solved."
    )
    if not all(sound):
        sys.exit("bench: libmay gave a wrong answer")


if __name__ == "__main__":
    main()

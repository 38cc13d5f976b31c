"""The inputs: two data files of the tests, and derivatives of random functions."""

import random
from dataclasses import dataclass
from pathlib import Path

import numeric

DATA = Path(__file__).resolve().parents[2] / "tests" / "calculus"
SEED = 1
DEPTH = 3

DERIVATIVES = {
    "exp": "exp(u)",
    "log": "1/u",
    "sqrt": "1/(2*sqrt(u))",
    "sin": "cos(u)",
    "cos": "(-sin(u))",
    "tan": "1/cos(u)^2",
    "atan": "1/(1+u^2)",
    "asin": "1/sqrt(1-u^2)",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
}


@dataclass(frozen=True)
class Problem:
    """An integrand in x; or, with a point, a limit."""

    expression: str
    point: str = ""
    side: int = 0
    expected: str = ""


def rows(name: str) -> list[list[str]]:
    lines = (DATA / name).read_text().splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def textbook() -> list[Problem]:
    return [Problem(row[1]) for row in rows("integrals.tsv")]


def limits() -> list[Problem]:
    return [Problem(row[0], row[1], int(row[2]), row[3]) for row in rows("limits.tsv")]


def random_function(source: random.Random, depth: int) -> tuple[str, str]:
    """A function and its derivative, by the rules alone: no system's own form is favoured."""
    if depth == 0 or (depth < DEPTH and source.random() < 0.25):
        a, b = source.randint(2, 4), source.randint(1, 3)
        leaves = [("x", "1"), ("x", "1"), (f"({a}*x)", f"{a}"), (f"(x+{b})", "1")]
        return source.choice([*leaves, (f"(x^2+{b})", "(2*x)")])
    u, du = random_function(source, depth - 1)
    operation = source.choice("+-**/^ffff")
    if operation == "f":
        name = source.choice(list(DERIVATIVES))
        return f"{name}({u})", f"({DERIVATIVES[name].replace('u', u)}*{du})"
    if operation == "^":
        n = source.choice([2, 3, -1, -2])
        return f"({u}^({n}))", f"(({n})*{u}^({n - 1})*{du})"
    v, dv = random_function(source, depth - 1)
    slopes = {"*": f"({du}*{v}+{u}*{dv})", "/": f"(({du}*{v}-{u}*{dv})/{v}^2)"}
    return f"({u}{operation}{v})", slopes.get(operation, f"({du}{operation}{dv})")


def generated(count: int) -> list[Problem]:
    """Distinct derivatives that are not constant, and are real at enough points to be checked."""
    source = random.Random(SEED)
    found: dict[str, Problem] = {}
    while len(found) < count:
        _, derivative = random_function(source, DEPTH)
        values = numeric.real_values(derivative).values()
        if len({round(float(value), 9) for value in values}) >= numeric.FEWEST_POINTS:
            found[derivative] = Problem(derivative)
    return list(found.values())

"""Exchanges expressions with the real SymPy, Maxima and FORM: peers.py PATH-OF-MAY.

Each system reads what may writes. Its own value at complex points, and on the cuts, must be may's,
and what it writes back must have that value too. SymPy's reader of Mathematica, and its writers of
Mathematica and Maple, stand in for those two.
"""

from __future__ import annotations

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from importlib.util import find_spec

SKIPPED = 77
GENERIC = [("3/7 + 2*I/5", "-5/4 + I/3"), ("-8/5 - 6*I/7", "2/3 - 7*I/4")]
REAL = [("-5/2", "4/3"), ("-2/5", "-7/3"), ("3/7", "5/4"), ("9/4", "-1/3")]
IMAGINARY = [("2*I", "1/2"), ("-2*I", "3"), ("I/3", "-2"), ("-I/3", "1/5")]
INVERSES = "asin acos atan acot asec acsc asinh acosh atanh acoth asech acsch".split()
ELEMENTARY = "sqrt exp log sin cos tan sec csc cot sinh cosh tanh sech csch coth".split() + INVERSES
SPECIAL = "abs sign conj real imag argument gamma loggamma erf erfc erfi Ei Si Ci zeta lambertw"
ON_REALS = [
    *("floor(x)", "ceil(x)", "round(x)", "mod(x, y)", "min(x, y, 1)", "max(x, y)", "atan2(y, x)"),
    *("polygamma(0, x)", "polygamma(2, x)", "EulerGamma*x"),
    "piecewise(x < 0 and y > 0, 1, x == 3/7 or y <= -2, y, x)",
]
OPERATORS = ["({} + {})", "({} - 2*{})", "({}*{}/3)", "({}/({} + 3))", "({})^({}/5)"]
LEAVES = ["x", "y", "(x + I)", "(y - 1/2)", "pi/4", "(x*exp(1))", "(-1)^(1/3)", "x^(-2/3)"]
# They hold no float, and a system that reads them writes the same thing back.
FORMAL = [
    "diff(f(x, y), x, 2, y) + diff(g(x^2), x)",
    "integrate(f(x), x, 0, inf) + integrate(g(x), x)",
    "sum(f(k), k, 1, n)*product(g(k), k, 0, n)",
    "[limit(f(x), x, 0, 1), limit(f(x), x, 1, -1), limit(f(x), x, 2)]",
    "[[1, x], [y, 2/3]]",
    "[x^2 = y, y = 1]",
    "E*N + S*gamma + lambda*α + a_1 + numer + f(O, Q)",
    "piecewise(x < 0, a, x == 1, b, c)",
    "zetaderiv(2, x)",
]

Point = tuple[str, str]
failures: list[str] = []
counts: dict[str, int] = {}


def check(system: str, holds: bool, what: str) -> None:
    counts[system] = counts.get(system, 0) + 1
    if not holds:
        failures.append(f"{system}: {what}")


def run(command: list[str], text: str, folder: str | None = None) -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", cwd=folder, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def may(lines: list[str], *options: str) -> list[str]:
    results = run([sys.argv[1], *options], "".join(f"{line};\n" for line in lines)).splitlines()
    assert len(results) == len(lines)
    return results


def values(cases: list[tuple[str, Point]]) -> list[complex]:
    lines = [f"v = evalf(subs({e}, x = {x}, y = {y})); [real(v), imag(v)]" for e, (x, y) in cases]
    return [complex(*map(float, pair[1:-1].split(","))) for pair in may(lines)]


def close(a: complex, b: complex) -> bool:
    return abs(a - b) <= 1e-9 * (1 + abs(a))


def random_expression(chance: random.Random, depth: int) -> str:
    if depth == 0:
        return chance.choice(LEAVES)
    inner = random_expression(chance, depth - 1)
    if chance.random() < 0.4:
        return f"{chance.choice(ELEMENTARY)}(x/3 + {inner})"
    return chance.choice(OPERATORS).format(inner, random_expression(chance, depth - 1))


def numeric_cases() -> list[tuple[str, Point]]:
    chance = random.Random(12)
    calls = [f"{name}(x)" for name in ELEMENTARY + SPECIAL.split()]
    calls += ["polylog(2, x)", "polylog(3, x)", "binomial(x, y)", "x^y", "x^(1/3)*(-1)^(2/3)"]
    cases = [(call, point) for call in calls for point in GENERIC + REAL]
    cases += [(f"{name}(x)", point) for name in INVERSES for point in IMAGINARY]
    cases += [(call, point) for call in ON_REALS for point in REAL]
    return cases + [(random_expression(chance, 3), GENERIC[i % 2]) for i in range(60)]


CASES = numeric_cases()


def check_values(system: str, texts: list[str | None], expected: list[complex]) -> None:
    """The texts are the system's own for the cases, or None where it has none."""
    kept = [i for i, text in enumerate(texts) if text is not None]
    read = may([str(texts[i]) for i in kept], "--from", system)
    found = values([(e, CASES[i][1]) for i, e in zip(kept, read)])
    for i, value in zip(kept, found):
        check(system, close(value, expected[i]), f"{texts[i]} is {value} in {CASES[i]}")


def check_same(system: str, own: list[str], texts: list[str]) -> None:
    for wanted, text, found in zip(may(own), texts, may(texts, "--from", system), strict=True):
        check(system, wanted == found, f"{wanted} comes back as {text}, which is {found}")


def test_sympy(expected: list[complex]) -> None:
    import sympy
    from sympy.parsing.mathematica import parse_mathematica
    from sympy.printing.maple import maple_code

    warnings.simplefilter("ignore")
    x, y = sympy.symbols("x y")
    own = [e for e, _ in CASES]
    texts = may(own, "--to", "sympy")
    parsed = {text: sympy.sympify(text) for text in texts}
    read = [parsed[text] for text in texts]
    for (e, point), found, wanted in zip(CASES, read, expected):
        value = complex(found.subs({x: sympy.sympify(point[0]), y: sympy.sympify(point[1])}).n())
        check("sympy", close(value, wanted), f"{e} at {point} is {value}, not {wanted}")
    check_values("sympy", [str(e) for e in read], expected)
    check_values("sympy", [sympy.srepr(e) for e in read], expected)

    formal = FORMAL + ["series(exp(x), x, 1, 3)", "series(1/(x + 1), x, inf, 3)", "0.1p200 + x"]
    formal += ["expand((1 + x - 2*y/3 + sin(z))^5)", "jn(x) + Symbol(x)"]
    check_same(
        "sympy", formal, [sympy.srepr(sympy.sympify(e)) for e in may(formal, "--to", "sympy")]
    )

    roots = [f"ROOTOF(5, 4*x - 2, x, {k})" for k in range(1, 6)] + ["ROOTOF(7, 3*x - 1, x, 1)"]
    wanted_roots = values([(root, REAL[0]) for root in roots])
    for text, wanted in zip(may(roots, "--to", "sympy"), wanted_roots):
        check("sympy", close(complex(sympy.sympify(text).n(12)), wanted), f"{text} is not {wanted}")

    names = [
        name
        for name in sympy.__all__
        if name not in ("pi", "I", "true", "false", "oo", "EulerGamma")
    ]
    for name, text in zip(names, may(names, "--to", "sympy")):
        check("sympy", sympy.sympify(text) == sympy.Symbol(name), f"{name} is written {text}")

    # SymPy's other syntaxes know the elementary functions. It takes Maple's arccot for its own.
    plain = [
        not re.search(r"[A-Za-z]{2,}", re.sub(r"\b(%s|pi)\b" % "|".join(ELEMENTARY), "", e))
        for e in own
    ]
    check_values(
        "mathematica",
        [sympy.mathematica_code(e) if ok else None for e, ok in zip(read, plain)],
        expected,
    )
    check_values(
        "maple",
        [maple_code(e) if ok and "acot" not in str(e) else None for e, ok in zip(read, plain)],
        expected,
    )
    others = ["atan2(y, x)", "x^2/3 - I*pi*y", "log(x)*acot(y)", "sqrt(x)/exp(y)"]
    for a, b in zip(may(others, "--to", "mathematica"), may(others, "--to", "sympy")):
        check("mathematica", parse_mathematica(a) == sympy.sympify(b), f"{a} is not {b}")


def maxima(lines: list[str]) -> list[str]:
    """Its results, with the line breaks that it makes."""
    text = "display2d: false$ domain: complex$ declare([x, y], complex)$\n"
    text += "".join(f'?princ("@")$ {line};\n' for line in lines)
    results = [part.strip() for part in run(["maxima", "--very-quiet"], text).split("@")[1:]]
    assert len(results) == len(lines)
    return results


def test_maxima(expected: list[complex]) -> None:
    texts = may([e for e, _ in CASES], "--to", "maxima")
    # Its float is wrong for the logarithm of an exact complex number.
    points = [f"[x = {x}, y = {y}]" for _, (x, y) in CASES]
    points = may([f"evalf({p})" if "I" in p else p for p in points], "--to", "maxima")
    # rectform alone would add the arguments of factors, and leave the principal branch.
    lines = [f"float(rectform(expand(float(ev({e}, {p})))))" for e, p in zip(texts, points)]
    for case, text, wanted in zip(CASES, maxima(lines), expected):
        # It has no numbers for some functions of complex arguments.
        if re.fullmatch(r"(?:[-+*()\s.\dEe]|%i)+", text):
            value = complex(eval(re.sub(r"\s", "", text).replace("%i", "1j")))
            check("maxima", close(value, wanted), f"{case} is {value}, not {wanted}")
    check_values("maxima", list(maxima(texts)), expected)
    formal = FORMAL + ["expand((1 + x - 2*y/3 + sin(z))^5)", "3^400*x", "1.5e-30*x"]
    check_same("maxima", formal, maxima(may(formal, "--to", "maxima")))


def form(texts: list[str], statements: str = "") -> list[str]:
    functions = {name for text in texts for name in re.findall(r"\b([A-Za-z]\w*[^\W_]|f)\(", text)}
    program = "Off statistics;\nSymbols x, y, z, E, gamma, [a_1];\n"
    program += "".join(f"CFunction {name};\n" for name in sorted(functions))
    program += "".join(f"Local F{i} = {text};\n" for i, text in enumerate(texts))
    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, "test.frm"), "w", encoding="utf-8") as file:
            file.write(f"{program}{statements}\nPrint;\n.end\n")
        results = re.findall(r"F\d+ ?=([^;]*);", run(["form", "-q", "test.frm"], "", folder))
    assert len(results) == len(texts)
    return results


def test_form(expected: list[complex]) -> None:
    kept = [i for i, (e, _) in enumerate(CASES) if "piecewise" not in e]
    back = dict(zip(kept, form(may([CASES[i][0] for i in kept], "--to", "form"))))
    check_values("form", [back.get(i) for i in range(len(CASES))], expected)
    powers = ["(1 + I*x - 2*y/3 + pi*f(z) + 1/x)^6", "(3^90*E + gamma/7^50 + a_1)^3"]
    for layout in ("", "Format nospaces;", "Format 40; Bracket x;"):
        read = may(form(may(powers, "--to", "form"), layout), "--from", "form")
        for power, same in zip(powers, may([f"expand({a} - ({b}))" for a, b in zip(powers, read)])):
            check("form", same == "0", f"{power} comes back otherwise with {layout}")


def main() -> int:
    present = {
        test_sympy: find_spec("sympy") is not None,
        test_maxima: shutil.which("maxima") is not None,
        test_form: shutil.which("form") is not None,
    }
    if os.environ.get("MAY_TEST_PEERS") == "all" and not all(present.values()):
        sys.exit("SymPy, Maxima or FORM is missing")
    expected = values(CASES)
    for test in filter(present.get, present):
        test(expected)
    print(*failures, f"checks: {counts}", sep="\n")
    if failures:
        return 1
    return 0 if counts else SKIPPED


if __name__ == "__main__":
    sys.exit(main())

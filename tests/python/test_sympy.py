"""Conversion to and from SymPy."""

import mpmath
import pytest
import sympy

import may
from may._table import ENTRIES

x, y = may.symbols("x y")


@pytest.mark.parametrize(
    "text",
    "2*(x + 1); x/3 + I; (1.0 + 2.5*I)*x; 0.0; 0.1p200; -inf; exp(1); EulerGamma; (-1)^(1/3);"
    "sqrt(x*y); exp(1.5*x + 1); `a b` + E + `pi`; f(x, y); diff(f(2*x), x); diff(f(x, x), x);"
    "diff(abs(x), x); integrate(f(x), x, 0, 1); sum(f(k), k, 1, y); limit(f(x), x, 0, 1);"
    "series(log(x), x, 1, 3); series(1/(x + 1), x, inf, 3); x < 1 or y == 2; x = 1; true;"
    "piecewise(x == 0, 1, x > 0, x); [[x, 1], [2, y]]; [x, [1]]; ROOTOF(5, x + 1, x, 5)".split(";"),
)
def test_a_value_comes_back(text):
    value = may.parse(text)
    assert may.from_sympy(may.to_sympy(value)) == value
    assert sympy.sympify(value) == may.to_sympy(value)


@pytest.mark.parametrize(
    "entry", [e for e in ENTRIES.values() if e.is_function], ids=lambda e: e.name
)
def test_a_function_has_the_same_value_there(entry):
    third = may.Rational(1, 3)
    own = {"ellipf": [x, third], "hyper": [[third, 1], [4], x], "ellippi": [third, x]}
    usual = [2, x] if entry.fewest == 2 or entry.name in ("min", "max") else [x]
    call = entry.command(*own.get(entry.name, usual))
    converted = may.to_sympy(call)
    real = entry.name in ("min", "max", "mod", "atan2", "heaviside", "dirac")
    point = may.Rational(7, 10) + (0 if real else may.I * 13 / 10)
    expected = pytest.approx(complex(call.subs(x, point)), rel=1e-9)
    assert complex(may.from_sympy(converted).subs(x, point)) == expected
    # SymPy has no values of zeta's derivatives.
    if entry.name != "zetaderiv":
        assert complex(converted.subs(may.to_sympy(x), may.to_sympy(point))) == expected


@pytest.mark.parametrize("name", "real positive nonpositive nonzero rational integer odd".split())
def test_assumptions_are_kept(name):
    theirs, ours = sympy.Symbol("a", **{name: True}), may.Symbol("a", **{name: True})
    assert may.from_sympy(may.to_sympy(ours)) == ours
    assert may.from_sympy(theirs).is_(name)
    assert may.to_sympy(may.from_sympy(theirs)) == theirs


def test_names_are_never_run_and_dummies_stay_apart():
    name = "__import__('sys').exit()"
    theirs = sympy.Function(name)(sympy.Symbol(name), sympy.Dummy("d") - sympy.Dummy("d"))
    assert may.to_sympy(may.from_sympy(theirs)) == theirs


def test_shared_and_deep_values_are_converted_once():
    theirs, ours = sympy.Symbol("x"), x
    for _ in range(2000):
        theirs = sympy.Pow(theirs, theirs, evaluate=False)
        ours = ours**ours
    assert may.from_sympy(theirs) == ours


def test_other_libraries_values_are_arguments():
    a = sympy.Symbol("a")
    assert may.expand((a + 1) ** 2) == may.parse("a^2 + 2*a + 1")
    with mpmath.workprec(200):
        assert may.value(+mpmath.pi) == may.Float(may.pi, bits=200)


@pytest.mark.parametrize(
    "text",
    "zoo; nan; Catalan; Interval(0, 1); Poly(x + 5, modulus=3); Symbol('A', commutative=False);"
    "Sum(k, (k, 5, 1)); KroneckerDelta(i, j); Function('sin')(x)".split(";"),
)
def test_what_has_no_counterpart_is_refused(text):
    with pytest.raises(may.ConversionError):
        may.from_sympy(sympy.sympify(text.strip()))

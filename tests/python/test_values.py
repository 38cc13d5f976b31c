"""Expressions as Python objects: operators, numbers, structure, matrices and pickles."""

import copy
import math
import operator
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import may
from may import parse

x, y = may.symbols("x y")
f = may.Function("f")

SAMPLES = [
    *map(
        parse,
        "7; -10^40; 2/3; 0.1; 0.1p200; 1 + 2*I; x; pi; inf; x + 1; 2*x*y; x^y; exp(x); sin(x);"
        "f(x, y); diff(f(x), x); ROOTOF(5, x + 1, x, 1); [x, [1]]; [[x, 1], [2, y]]; []; x = 1;"
        "integrate(f(x), x); series(sin(x), x); x < 1 and y > 2; true; piecewise(x < 0, 1, 2);"
        "expand((1 + x + y)^30)".split(";"),
    ),
    may.Symbol("mass (kg)", positive=True),
    may.assume((0 < x) & (x < 1)),
    may.Function("digits")(x),
]


def rationals(count):
    chance = random.Random(1)

    def integer():
        bits = chance.choice([3, 61, 62, 63, 64, 65, 128, 500])
        return chance.choice([-1, 1]) * chance.choice([2**bits, 1 + chance.getrandbits(bits)])

    return [Fraction(integer(), chance.choice([1, integer()])) for _ in range(count)]


@pytest.mark.parametrize("name", "add sub mul truediv floordiv mod eq ne lt le gt ge".split())
def test_arithmetic_is_that_of_fractions(name):
    operation = getattr(operator, name)
    numbers = rationals(200)
    for a, b in zip(numbers, numbers[1:] + numbers[-1:], strict=True):
        plain = int(b) if b.denominator == 1 else b
        for left, right in (may.value(a), plain), (a, may.value(b)), (may.value(a), may.value(b)):
            assert operation(left, right) == operation(a, b)


def test_numbers_convert_round_and_hash_as_pythons_do():
    floats = [0.0, 2.5, -3.5, 2.675, 1e300, -5e-324]
    for number in [*rationals(200), Fraction(1, 2**61 - 1), Fraction(5, 2), -1, *floats]:
        value = may.value(number)
        assert value == number and hash(value) == hash(number)
        assert value.as_integer_ratio() == number.as_integer_ratio()
        for convert in int, float, complex, round, math.floor, math.ceil, abs, bool:
            assert convert(value) == convert(number)
    for number in 1j, -2.5 + 1e20j, math.inf, -math.inf:
        assert may.value(number) == number and hash(may.value(number)) == hash(number)
        assert complex(may.value(number)) == number
    assert round(may.Float(2.675), 2) == round(2.675, 2)
    assert float(may.sqrt(2)) == math.sqrt(2) and int(-100 * may.pi) == -314
    assert f"{may.pi:.3f} {may.Integer(5):03d} {x:>2}" == "3.142 005  x"
    assert "abc"[may.Integer(1)] == "b"
    assert x != math.nan and x != "x" and may.Integer(1) != may.Float(1)


def test_operators_take_pythons_numbers():
    assert Fraction(1, 3) * x ** Fraction(1, 2) - 10**30 == parse("sqrt(x)/3 - 10^30")
    assert 2.5 / x + (1 + 2j) * 2**y == parse("2.5/x + (1.0 + 2.0*I)*2^y")
    assert Decimal("0.1") * x == np.float64(0.1) * x == x * np.float64(0.1) == parse("0.1*x")
    assert np.int64(3) * x == 3 * x and sum([x, y, x]) == may.Add(x, y, x)
    assert list(np.sin(np.array([1, 2]) * x)) == [may.sin(x), may.sin(2 * x)]
    assert np.sum(may.List([x, y])) == x + y


def test_floats_have_any_precision():
    assert may.Float("0.1", bits=200) == parse("0.1p200") and may.Float("3", bits=80).bits == 80
    assert may.Rational(may.Float("0.1", bits=200)) == Fraction(round(Fraction(2**203, 10)), 2**203)
    with may.precision(100):
        assert may.evalf(may.pi).bits == 100 and may.value(0.5).bits == 53
    assert may.evalf(may.pi).bits == 53


@pytest.mark.parametrize("value", SAMPLES, ids=lambda value: str(value)[:20])
def test_a_value_is_made_again_from_its_parts_and_its_pickle(value):
    for again in value.func(*value.args), pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
        assert again == value and hash(again) == hash(value) and type(again) is type(value)
    assert may.loads(may.dumps(value)) == value


def test_classes_follow_kinds():
    e = 2 * x * may.sin(y) + 1
    term = e.args[0]
    assert isinstance(e, may.Add) and e.kind == "sum" and e.free_symbols == {x, y}
    assert isinstance(term, may.Mul) and set(term.args) == {2, x, may.sin(y)}
    assert may.sin(y).func is may.sin and f(x).func == f and f(x).name == "f"
    assert isinstance(may.Rational(4, 2), may.Integer)
    assert sorted([y, x], key=may.sort_key) == sorted([x, y], key=may.sort_key)
    assert [pickle.loads(pickle.dumps(g)) for g in (f, may.sin)] == [f, may.sin]


def test_symbols_have_names_and_assumptions():
    assert may.symbols("a:2, b1:3") == tuple(parse("[a0, a1, b1, b2]"))
    odd = may.Symbol("a `b` + 1")
    assert odd.name == "a `b` + 1" and parse(str(odd**2)) == odd**2
    p = may.Symbol("p", positive=True)
    assert may.sqrt(p**2) == p and may.Symbol("p", **p.assumptions) == p != may.Symbol("p")
    assert [p.is_("real"), p.is_("negative"), p.is_("integer")] == [True, False, None]
    assert parse("p + q", symbols=[p]) == p + may.Symbol("q")
    assert parse("a^2", symbols={"a": x + 1}) == (x + 1) ** 2
    assert may.fresh_symbol("t", parse("t1 + t2")) == may.Symbol("t3")


def test_conditions():
    assert may.pi > 3 and not may.pi < may.E and may.Eq((x + 1) ** 2, x**2 + 2 * x + 1)
    assert ~((x < 1) & may.Ne(y, 2)) == parse("x >= 1 or y == 2")
    assert may.Piecewise((1, may.Eq(x, 0)), (y, True)) == parse("piecewise(x == 0, 1, y)")
    assert may.isprime(7) is True
    with pytest.raises(TypeError, match="depends on its symbols"):
        bool(x < 1)


def test_matrices_agree_with_numpy():
    a, b = np.random.default_rng(1).integers(-9, 9, (2, 3, 3))
    m, n = may.Matrix(a), may.Matrix(b)
    pairs = [(m @ n, a @ b), (m * n, a @ b), (m @ b[0], a @ b[0]), (2 * m - n.T, 2 * a - b.T)]
    pairs += [(m**3, a @ a @ a), (m[1:, ::2], a[1:, ::2]), (m[:, -1], a[:, -1]), (m[1], a[1])]
    for found, expected in pairs:
        assert found.tolist() == expected.tolist()
    assert m.shape == (3, 3) and m[2, 1] == a[2, 1] and m.det() == round(np.linalg.det(a))
    assert m @ m**-1 == may.identity(3)
    assert np.allclose(np.array(m.inverse(), float), np.linalg.inv(a))
    assert may.Matrix([x, y]).shape == (2, 1)


class Endless:
    def tolist(self):
        return self


FAILURES = {
    "1 / (x - x)": (may.DivisionError, ZeroDivisionError),
    "may.inf - may.inf": (may.IndeterminateError, ArithmeticError),
    "x + math.nan": (may.IndeterminateError,),
    "may.limit(1 / x, x, 0)": (may.NoLimitError,),
    "may.Integer(2) ** 2**40": (may.LimitError,),
    "parse('x +* 2')": (may.ParseError, ValueError),
    "parse('load(\"a\")')": (may.ArgumentError,),
    "may.loads(may.dumps(x)[:-1])": (may.FormatError,),
    "may.load('/no/such/file')": (may.FileError, OSError),
    "may.expand(x, y)": (may.ArgumentError, ValueError),
    "may.diff('x^2', x)": (may.ArgumentError,),
    "may.sin(object())": (may.ConversionError, TypeError),
    "float(x)": (may.ConversionError,),
    "float(may.I)": (may.ConversionError,),
    "int(x)": (may.ConversionError,),
    "float(may.Integer(10**400))": (may.RangeError, OverflowError),
    "may.Symbol('')": (may.ArgumentError,),
    "may.Symbol('a\\0')": (may.ArgumentError,),
    "may.Symbol('a', commutative=False)": (may.ArgumentError,),
    "may.Symbol('x', real=True) + x": (may.ArgumentError,),
    "may.atan2(may.Symbol('x', real=True), x)": (may.ArgumentError,),
    "may.Function('sin')(x)": (may.ArgumentError,),
    "may.Rational(1, 0)": (may.DivisionError,),
    "may.Matrix([[1], [2, 3]])": (may.ArgumentError,),
    "may.Expr()": (may.ConversionError,),
    "may.budget(-1)": (may.ArgumentError,),
    "may.List([x])[1]": (IndexError,),
    "x ^ 2": (TypeError,),
    "x + 'y'": (TypeError,),
    "may.value(Endless())": (RecursionError,),
    "may.value((cycle := [], cycle.append(cycle))[0])": (RecursionError,),
}


@pytest.mark.parametrize("code", FAILURES)
def test_failures_have_their_types(code):
    with pytest.raises(FAILURES[code][0]) as failure:
        eval(code)
    assert all(isinstance(failure.value, kind) for kind in FAILURES[code])
    assert isinstance(failure.value, may.Error) == (FAILURES[code][0].__module__ == "may")
    assert type(pickle.loads(pickle.dumps(failure.value))) is failure.type
    assert may.expand((x + 1) ** 2) == x**2 + 2 * x + 1


def test_a_parse_error_has_its_place():
    with pytest.raises(may.ParseError) as failure:
        parse("(x +\n * 2)")
    assert (failure.value.line, failure.value.column) == (2, 2)

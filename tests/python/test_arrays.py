"""lambdify, and terms in arrays."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

import may

x, y, t = may.symbols("x y t")
wave = may.lambdify([x, y], may.sin(x) * may.exp(-y) + x**3 / 7)
chance = np.random.default_rng(1)


def expected(a, b):
    a, b = np.asarray(a) * np.ones(1)[0], np.asarray(b) * np.ones(1)[0]
    return np.sin(a) * np.exp(-b) + a**3 / 7


@pytest.mark.parametrize(
    "a, b",
    [
        (1, 2.5),
        (np.float32(1.5), np.array(2)),
        ([1, 2, 3], 0),
        (chance.random((3, 1)), chance.random(4)),
        (chance.random((6, 5))[::-2].T, np.arange(3)),
        (chance.random(100000), chance.random(100000).astype(">f8")),
        (chance.random(3) * 1j, 2),
        (np.empty((0, 2)), True),
    ],
)
def test_arguments_broadcast_as_in_numpy(a, b):
    found = wave(a, b)
    assert np.shape(found) == np.shape(expected(a, b))
    assert np.asarray(found).dtype == expected(a, b).dtype
    np.testing.assert_allclose(found, expected(a, b), rtol=1e-13)


def test_out_where_and_masks():
    a = chance.random(5)
    values = expected(a, 1)
    for out in np.zeros(5), np.zeros(10)[::2], np.zeros(5, np.float32), np.zeros((2, 5)):
        assert wave(a, 1, out=out) is out and np.allclose(out, values)
    assert np.allclose(wave(a, 1, out=np.zeros(5), where=a > 0.5), values * (a > 0.5))
    assert wave(np.ma.masked_greater(a, 0.5), 1).mask.tolist() == (a > 0.5).tolist()
    assert np.allclose(wave(a, 1, out=a), values)


def test_lists_of_expressions_and_of_variables():
    jacobian = may.lambdify([t, [x, y]], may.jacobian([t * x * y, x + 1], [x, y]))
    for state in [2, 3], (2.0, 3.0), np.array([2.0, 0, 3.0])[::2], np.array([2, 3]):
        assert jacobian(5, state).tolist() == [[15, 10], [1, 0]]
    assert jacobian(np.arange(4), [2, 3])[0, 1].tolist() == [0, 2, 4, 6]
    q = may.Function("q")(t)
    assert may.lambdify([q, q.diff(t)], (q**2).diff(t))(3, 4) == 24
    many = may.symbols("v:300")
    assert may.lambdify([many], may.Add(*many))(list(range(300))) == 44850


def test_real_and_complex_values():
    assert math.isnan(may.lambdify(x, may.sqrt(x))(-4))
    assert may.lambdify(x, may.sqrt(x), complex=True)(-4) == 2j
    assert may.lambdify(x, may.exp(may.I * x))(math.pi) == pytest.approx(-1)
    assert wave(Fraction(1, 2), may.pi) == pytest.approx(expected(0.5, math.pi))
    assert pickle.loads(pickle.dumps(wave))(1, 2) == wave(1, 2)


def test_scipy_calls_the_compiled_code():
    from scipy.integrate import dblquad, quad

    callback = may.lambdify([x, y], x * y**2).low_level()
    assert quad(callback, 0, 2, args=(3,))[0] == pytest.approx(18)
    assert dblquad(callback, 0, 3, 0, 2)[0] == pytest.approx(18)


@pytest.mark.parametrize(
    "coefficients",
    [
        chance.integers(-(2**63), 2**63 - 1, 300),
        chance.integers(0, 2**64 - 1, 300, np.uint64),
        [(-3) ** k for k in range(300)],
        [2**63, -1],
        [Fraction(k - 9, k + 1) for k in range(40)],
        chance.integers(-99, 99, 300) / 8,
        [],
    ],
)
def test_terms_go_to_arrays_and_back(coefficients):
    variables = [y, may.sin(x), t]
    rows = chance.integers(-3, 6, (len(coefficients), 3))
    sums = {}
    for row, c in zip(map(tuple, rows.tolist()), coefficients, strict=True):
        sums[row] = sums.get(row, 0) + (c.item() if isinstance(c, np.generic) else c)
    sums = {row: c for row, c in sums.items() if c}
    p = may.Add(*(may.Mul(c, *map(pow, variables, row)) for row, c in sums.items()))
    assert may.from_terms(variables, rows, coefficients) == p
    exponents, found = may.to_terms(p, variables)
    assert dict(zip(map(tuple, exponents.tolist()), found.tolist(), strict=True)) == sums
    assert may.to_terms(p, variables, floats=True)[1].tolist() == [float(c) for c in found]


@pytest.mark.parametrize(
    "code",
    [
        "wave(1)",
        "wave('1', 2)",
        "may.lambdify(x, x * y)",
        "may.lambdify([[x, y]], x)([1])",
        "may.lambdify(x, [[x], [x, 1]])",
        "may.lambdify(x, [x, 1]).low_level()",
        "may.to_terms(x * y, x)",
        "may.from_terms([x, y], [[1, 2]], [1, 2])",
        "may.from_terms(x, [0.5], [1])",
        "may.from_terms(x, [1], [y])",
    ],
)
def test_bad_input_is_an_error(code):
    with pytest.raises(may.Error):
        eval(code)

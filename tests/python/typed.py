"""A user's program, for mypy --strict to check against the built package's stubs."""

from fractions import Fraction
from typing import assert_type

import may

x = may.Symbol("x", positive=True)
e = may.expand((Fraction(1, 2) + x) ** 2 / 2.5)
assert_type(e, may.Expr)
assert_type(e.diff(x).subs({x: 1}), may.Expr)
assert_type(may.solve(e, x), may.List)
assert_type(may.latex(e), str)
assert_type(may.isprime(7), bool)
assert_type((x < 1) & (x > 0), may.Condition)
assert_type(may.Matrix([[x]]).T.shape, tuple[int, int])
assert_type(may.plot(e, x, 1, 2, title="e"), may.Plot)
with may.budget(seconds=1):
    may.lambdify([x], may.factor(x**2 + 1, modulus=2))(2.0)

# Under --strict, each of these is an error unless it hides one.
may.expand()  # type: ignore[call-overload]
may.expnad(e)  # type: ignore[attr-defined]
e.expnad()  # type: ignore[attr-defined]
e + "x"  # type: ignore[operator]

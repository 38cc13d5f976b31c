"""Completes the extension's classes with constructors, commands as methods and Python's protocols.

Each class here lends its attributes to the one that it names. _core.pyi has their types.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from . import _commands as may
from . import _core, _display, _foreign, _functions
from ._errors import ArgumentError, ConversionError, RangeError
from ._table import ENTRIES, FUNCTIONS, PROPERTIES

_PROPERTY_BITS = _core.properties()
# Enough that rounding again to a double is hardly ever wrong.
_DOUBLE_BITS = 128
_REAL = (_core.Rational, _core.Float)
_INFINITIES = {_functions.inf: math.inf, -_functions.inf: -math.inf}


def _extends(target: type) -> Callable[[type], None]:
    def lend(source: type) -> None:
        for name, attribute in vars(source).items():
            if name not in ("__dict__", "__weakref__", "__module__"):
                setattr(target, name, attribute)

    return lend


def _numeric(x: _core.Expr) -> Any:
    if isinstance(x, _core.Number):
        return x
    with _functions.precision(_DOUBLE_BITS):
        return may.evalf(x)


def _exact(x: _core.Expr) -> Any:
    """Python rounds a float as the fraction that it holds."""
    return _core.Rational(x) if isinstance(x, _core.Float) else x


def _constant(x: _core.Expr) -> Any:
    if may.indets(x):
        raise ConversionError(f"{_core.brief(x, 80)[0]} is no number")
    return _exact(x)


def _unpack(x: _core.Value, kind: Any, wanted: str) -> Any:
    value = _core.value_of(x)
    if not isinstance(value, kind):
        raise ConversionError(f"{_core.brief(value, 80)[0]} is no {wanted}")
    return value


@_extends(_core.Expr)
class _Expr:
    """An immutable expression in canonical form. == compares structure, and each command whose
    first argument is an expression is a method."""

    @classmethod
    def _make(cls, *arguments: object, **keywords: object) -> None:
        raise ConversionError(f"a {cls.__name__} is made by operators and functions, or by parse")

    @property
    def func(self: Any) -> Any:
        """What makes this value of its args: e.func(*e.args) == e."""
        return lambda *operands: _core.rebuild(self, operands)

    @property
    def free_symbols(self: Any) -> set[Any]:
        """The set of its symbols, but for bound ones."""
        return set(may.indets(self))

    def conjugate(self: Any) -> Any:
        return may.conj(self)

    def __repr__(self: Any) -> str:
        return _display.brief(self)

    def _repr_latex_(self: Any) -> str | None:
        return _display.notebook_latex(self)

    def _sympy_(self: Any) -> Any:
        return _foreign.to_sympy(self)

    def __reduce__(self: Any) -> Any:
        return _core.loads, (_core.dumps(self),)

    def __copy__(self: Any) -> Any:
        return self

    def __deepcopy__(self: Any, memo: object) -> Any:
        return self

    def __float__(self: Any) -> float:
        number = _numeric(self)
        if not isinstance(number, _core.Number) and number in _INFINITIES:
            return _INFINITIES[number]
        double = _core.to_double(_unpack(number, _REAL, "real number"))
        if double is None:
            raise RangeError(f"{_core.brief(number, 80)[0]} is too large for a float")
        return double

    def __complex__(self: Any) -> complex:
        number = _numeric(self)
        if isinstance(number, _core.Complex):
            return complex(float(number.real), float(number.imag))
        return complex(float(number))

    def __int__(self: Any) -> int:
        number = _constant(self)
        whole = may.sign(number) * may.floor(abs(number))
        return operator.index(_unpack(whole, _core.Integer, "integer"))

    def __trunc__(self: Any) -> int:
        return int(self)

    def __floor__(self: Any) -> Any:
        return may.floor(_exact(self))

    def __ceil__(self: Any) -> Any:
        return may.ceil(_exact(self))

    def __round__(self: Any, digits: int | None = None) -> Any:
        """As Python rounds: a half goes to the even neighbour."""
        scale = _core.Integer(10) ** (digits or 0)
        shifted = _constant(self) * scale + _core.Rational(1, 2)
        whole = _unpack(may.floor(shifted), _core.Integer, "integer")
        rounded = (whole - whole % 2 if whole == shifted else whole) / scale
        if digits is not None and isinstance(self, _core.Float):
            return _core.Float(rounded, bits=self.bits)
        return rounded

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self

    def __format__(self: Any, spec: str) -> str:
        if spec[-1:] in tuple("eEfFgG%"):
            number = complex(self)
            return format(number if number.imag else number.real, spec)
        return format(int(self) if spec and isinstance(self, _core.Integer) else str(self), spec)


@_extends(_core.Number)
class _Number:
    """An exact number or a float, real or complex. It hashes as Python's equal number does."""


@_extends(_core.Rational)
class _Rational:
    """Rational(p, q): an exact fraction. Of a float it is the binary value."""

    @staticmethod
    def _make(numerator: Any, denominator: Any = 1, /) -> Any:
        exact = []
        for part in (numerator, denominator):
            number = _core.parse(part, "may") if isinstance(part, str) else part
            top, bottom, shift, _ = _core.real_parts(_unpack(number, _REAL, "real number"))
            exact.append(_core.make_ratio(top, bottom) * _core.value_of(2) ** shift)
        return exact[0] / exact[1]

    @property
    def numerator(self: Any) -> int:
        return _core.real_parts(self)[0]

    @property
    def denominator(self: Any) -> int:
        return _core.real_parts(self)[1]

    def as_integer_ratio(self: Any) -> tuple[int, int]:
        return _core.real_parts(self)[:2]


@_extends(_core.Integer)
class _Integer:
    """Integer(n): an integer of any size. Its quotients and powers are exact."""

    @staticmethod
    def _make(n: Any, /) -> Any:
        return _unpack(_core.parse(n, "may") if isinstance(n, str) else n, _core.Integer, "integer")

    def __int__(self: Any) -> int:
        return operator.index(self)


@_extends(_core.Float)
class _Float:
    """Float(x, bits=None): a binary float of any precision, from a real constant or a decimal text.

    Without bits it has the thread's precision, or all the digits of a text or a float.
    """

    @staticmethod
    def _make(x: Any, /, *, bits: int | None = None) -> Any:
        if bits is not None and bits < 1:
            raise ArgumentError("a float has at least 1 bit")
        if isinstance(x, str):
            text, x = x.strip(), _core.parse(x, "may")
            # So that the decimal is rounded once.
            if bits and isinstance(x, _core.Float):
                x = _core.parse(f"{text}p{bits}", "may")
        x = _core.value_of(x)
        if isinstance(x, _core.Float) and bits is None:
            return x
        with _functions.precision(bits or 0):
            number = x if isinstance(x, _core.Number) else may.evalf(x)
            return _core.make_float(_unpack(number, _REAL, "real number"), 0, 0)

    @property
    def bits(self: Any) -> int:
        """Its precision."""
        return _core.real_parts(self)[3]

    def as_integer_ratio(self: Any) -> tuple[int, int]:
        return _core.Rational(self).as_integer_ratio()


@_extends(_core.Complex)
class _Complex:
    """Complex(real, imag): a number that is not real."""

    @staticmethod
    def _make(real: Any, imag: Any, /) -> Any:
        parts = [_unpack(part, _REAL, "real number") for part in (real, imag)]
        return parts[0] + parts[1] * _functions.I


@_extends(_core.Symbol)
class _Symbol:
    """Symbol(name, **properties): a complex number, unless it is said to be real, positive,
    nonnegative, negative, nonpositive, nonzero, rational, integer, even or odd.

    The name may be any text. Symbols of one name with other properties may not meet.
    """

    @staticmethod
    def _make(name: str, /, **properties: bool) -> Any:
        bits = 0
        for key, holds in properties.items():
            if key not in _PROPERTY_BITS or not holds:
                names = ", ".join(_PROPERTY_BITS)
                raise ArgumentError(f"{key}={holds} is not one of these, set to True: {names}")
            bits |= _PROPERTY_BITS[key]
        return _core.make_symbol(name, bits)

    @property
    def assumptions(self: Any) -> dict[str, bool]:
        """All the properties that it has, as Symbol takes them."""
        known = _core.assumptions(self)
        return {key: True for key, bits in _PROPERTY_BITS.items() if bits and known & bits == bits}


@_extends(_core.Constant)
class _Constant:
    """pi, E, EulerGamma or inf."""


@_extends(_core.Add)
class _Add:
    """Add(*terms): a sum, made at the cost of one sort. Python's sum() copies it at each term."""

    _make = staticmethod(_core.add_all)
    func = _core.Add


@_extends(_core.Mul)
class _Mul:
    """Mul(*factors): a product. Its first operand is its coefficient, unless that is 1."""

    _make = staticmethod(_core.multiply_all)
    func = _core.Mul


@_extends(_core.Pow)
class _Pow:
    """Pow(base, exponent). exp(x) and sqrt(x) are powers too."""

    @staticmethod
    def _make(base: Any, exponent: Any, /) -> Any:
        return _core.value_of(base) ** _core.value_of(exponent)

    func = _core.Pow


@_extends(_core.Call)
class _Call:
    """A function at its arguments, such as sin(x) or f(x, y)."""

    @property
    def func(self: Any) -> Any:
        return FUNCTIONS.get(self.name) or _core.Function(self.name)


@_extends(_core.Derivative)
class _Derivative:
    """A derivative that stays: a call and its list of orders, or an expression and a symbol."""


@_extends(_core.RootOf)
class _RootOf:
    """A root of a polynomial; ROOTOF makes one."""


@_extends(_core.Unevaluated)
class _Unevaluated:
    """An integral, sum, product, limit or series that stays, with its command's name and args."""


@_extends(_core.Series)
class _Series:
    """A series with an O term; truncate gives its terms."""


@_extends(_core.Condition)
class _Condition:
    """true, false, or a relation that depends on its symbols. &, | and ~ combine conditions."""


@_extends(_core.Eq)
class _Eq:
    """Eq(lhs, rhs): an equation. Arithmetic acts on both sides, and in logic it is a condition."""

    _make = staticmethod(_core.make_equation)
    func = _core.Eq


@_extends(_core.Piecewise)
class _Piecewise:
    """Piecewise((value, condition), ...): the value of the first case that holds."""

    @staticmethod
    def _make(*cases: tuple[Any, Any]) -> Any:
        items = [x for value, holds in cases for x in (_functions.true & holds, value)]
        return _core.value_of(may.piecewise(*items))


@_extends(_core.List)
class _List:
    """List(items): an immutable sequence of values. Its arithmetic is that of vectors."""

    @staticmethod
    def _make(items: Any = (), /) -> Any:
        return _unpack(items, _core.List, "list")

    def _select(self: Any, key: Any) -> Any:
        """For an index that is no int: a slice, or one for each level."""
        if isinstance(key, slice):
            return _core.List([self[i] for i in range(len(self))[key]])
        if not isinstance(key, tuple):
            return self[operator.index(key)]
        if len(key) < 2:
            return self[key[0]] if key else self
        if isinstance(key[0], slice):
            return _core.List([item[key[1:]] for item in self[key[0]]])
        return self[key[0]][key[1:]]

    def __iter__(self: Any) -> Any:
        return map(partial(operator.getitem, self), range(len(self)))

    def tolist(self: Any) -> list[Any]:
        """Python's list of the items, with lists in place of Lists."""
        return [item.tolist() if isinstance(item, _core.List) else item for item in self]

    index = Sequence.index

    def count(self: Any, value: object) -> int:
        return operator.countOf(self, value)


@_extends(_core.Matrix)
class _Matrix:
    """Matrix(rows): a list of rows of one length. A flat list gives a column. * and @ multiply."""

    @staticmethod
    def _make(rows: Any, /) -> Any:
        items = _core.List(rows)
        if not any(isinstance(item, _core.List) for item in items):
            items = _core.List([[item] for item in items])
        if not isinstance(items, _core.Matrix):
            raise ArgumentError("the rows of a matrix have one length, which is not 0")
        return items

    @property
    def shape(self: Any) -> tuple[int, int]:
        return len(self), len(self[0])

    @property
    def T(self: Any) -> Any:
        return may.transpose(self)


def _add_commands() -> None:
    for name, entry in ENTRIES.items():
        function = getattr(may, name, None) or getattr(_functions, name)
        if name in PROPERTIES:
            setattr(_core.Expr, name, property(function, doc=entry.help))
        elif entry.is_method and name not in vars(_core.Expr):
            setattr(_core.Expr, name, function)


_add_commands()
numbers.Number.register(_core.Number)
numbers.Rational.register(_core.Rational)
numbers.Integral.register(_core.Integer)
Sequence.register(_core.List)

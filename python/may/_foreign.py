"""Objects of other libraries, which are not imported until they are needed."""

import numbers
import operator
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._errors import ConversionError, IndeterminateError


def binary_float(parts: tuple[int, int, int, int], bits: int) -> Any:
    """From mpmath's sign, mantissa, exponent and count of bits."""
    sign, mantissa, exponent, length = map(int, parts)
    if mantissa == 0 and exponent != 0:
        # Its infinities and its NaN differ in the count.
        return {-2: float("inf"), -3: float("-inf")}.get(length, float("nan"))
    return _core.make_float(-mantissa if sign else mantissa, exponent, max(bits, length))


def _real(x: Any) -> Any:
    """A float of another library keeps its precision, or gets a double's."""
    if x != x or x in (float("inf"), float("-inf")):
        return float(x)
    if hasattr(x, "_mpf_"):
        context = getattr(x, "context", None)
        return binary_float(x._mpf_, context.prec if context else getattr(x, "precision", 53))
    if not hasattr(x, "as_integer_ratio"):
        return float(x)
    bits = sys.modules["numpy"].finfo(x).nmant + 1 if hasattr(x, "dtype") else 53
    return _core.make_float(_core.make_ratio(*x.as_integer_ratio()), 0, max(bits, 53))


def _decimal(x: Any) -> Any:
    if x.is_nan():
        raise IndeterminateError("a NaN is no number")
    return _core.Float(str(x)) if x.is_finite() else float(x)


def _is_sympy(x: object) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(x, (sympy.Basic, sympy.MatrixBase))


def from_sympy(expression: Any, /) -> Any:
    """The value of SymPy's expression or matrix, or of a list or dict of them, with assumptions."""
    from . import _sympy

    return _sympy.read(expression)


def to_sympy(value: "_core.Value", /) -> Any:
    """SymPy's expression for a value, with its assumptions; sympy.sympify does the same."""
    from . import _sympy

    return _sympy.write(value)


def number(x: Any) -> Any:
    """An operand of arithmetic, or NotImplemented."""
    if hasattr(x, "denominator") and hasattr(x, "numerator"):
        parts = x.numerator, x.denominator
        if all(hasattr(part, "__index__") for part in parts):
            return _core.make_ratio(operator.index(parts[0]), operator.index(parts[1]))
    if _is_sympy(x):
        return NotImplemented
    if isinstance(x, numbers.Real):
        return _real(x)
    if isinstance(x, numbers.Complex):
        return _core.Complex(x.real, x.imag)
    if type(x).__module__ == "decimal" and isinstance(x, numbers.Number):
        return _decimal(x)
    return NotImplemented


def value(x: Any) -> Any:
    """An argument of a function."""
    if _is_sympy(x):
        return from_sympy(x)
    known = number(x)
    if known is not NotImplemented:
        return known
    if hasattr(x, "_sympy_") and not isinstance(x, type):
        return from_sympy(x._sympy_())
    if isinstance(x, os.PathLike):
        return os.fsdecode(x)
    if isinstance(x, Mapping):
        return dict(x)
    if hasattr(x, "tolist") and not isinstance(x, type):
        return x.tolist()
    if isinstance(x, (set, frozenset)):
        return sorted(map(_core.value_of, x), key=sort_key)
    if isinstance(x, Iterable) and not isinstance(x, (bytes, bytearray)):
        return list(x)
    raise ConversionError(f"an object of type {type(x).__name__} is no value of may")


class sort_key:
    """A key for sorted(): a total order that depends on the values alone, and not on their size."""

    __module__ = "may"
    __slots__ = ("_value",)

    def __init__(self, value: "_core.Value") -> None:
        self._value = value

    def __lt__(self, other: "sort_key") -> bool:
        return int(_core.order(self._value, other._value)) < 0

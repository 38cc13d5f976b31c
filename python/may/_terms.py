"""The terms of polynomials, to and from NumPy's arrays."""

from __future__ import annotations

import math
import numbers
from typing import Any

from . import _commands as may
from . import _core
from ._errors import ArgumentError, ConversionError
from ._functions import I

__all__ = ["from_terms", "to_terms"]

_DOUBLES = 0  # in place of the number of words in an integer


def _listed(variables: _core.Value) -> _core.List:
    value = _core.value_of(variables)
    return value if isinstance(value, _core.List) else _core.List([value])


def _exact_numbers(words: Any, denominator: int) -> Any:
    import numpy

    data, step = words.tobytes(), 8 * words.shape[1]
    integers = (
        int.from_bytes(data[at : at + step], "little", signed=True)
        for at in range(0, len(data), step)
    )
    if denominator == 1:
        return numpy.fromiter(integers, object, len(words))
    from fractions import Fraction

    return numpy.fromiter((Fraction(n, denominator) for n in integers), object, len(words))


def to_terms(
    polynomial: _core.Value, variables: _core.Value, *, floats: bool = False
) -> tuple[Any, Any]:
    """Arrays of the exponents, with a row for each term, and of the real coefficients.

    Those are int64 if they all fit, or else objects of int or Fraction. They are float64 if one is
    a float, or `floats` is set.
    """
    import numpy

    terms = may.expand(polynomial), _listed(variables)
    count, width, denominator = _core.measure_terms(*terms)
    width = _DOUBLES if floats else width
    exponents = numpy.empty((count, len(terms[1])), numpy.int64)
    words = numpy.empty((count, width), numpy.int64) if width else numpy.empty(count)
    _core.get_terms(*terms, count, width, exponents, words)
    if width <= 1 and (denominator == 1 or width == _DOUBLES):
        return exponents, words.reshape(count)
    return exponents, _exact_numbers(words, denominator)


def _from_rationals(variables: _core.List, exponents: Any, rationals: list[Any]) -> Any:
    denominator = math.lcm(*{int(r.denominator) for r in rationals})
    integers = [int(r.numerator) * (denominator // int(r.denominator)) for r in rationals]
    width = max(map(int.bit_length, integers), default=0) // 64 + 1
    words = b"".join(n.to_bytes(8 * width, "little", signed=True) for n in integers)
    return may.expand(
        _core.from_terms(variables, len(integers), width, exponents, words) / denominator
    )


def _from_array(variables: _core.List, exponents: Any, array: Any) -> Any:
    import numpy

    if numpy.can_cast(array.dtype, numpy.int64):
        words = numpy.require(array, numpy.int64, ["C", "A"])
        return _core.from_terms(variables, len(array), 1, exponents, words)
    if array.dtype.kind == "f":
        doubles = numpy.require(array, float, ["C", "A"])
        return _core.from_terms(variables, len(array), _DOUBLES, exponents, doubles)
    if array.dtype.kind == "c":
        real, imag = (_from_array(variables, exponents, part) for part in (array.real, array.imag))
        return may.expand(real + I * imag)
    items = array.tolist()
    if all(isinstance(item, numbers.Rational) for item in items):
        return _from_rationals(variables, exponents, items)
    if not all(isinstance(item, numbers.Number) for item in items):
        raise ConversionError("the coefficients must be numbers")
    return _from_array(variables, exponents, array.astype(complex))


def from_terms(variables: _core.Value, exponents: Any, coefficients: Any) -> Any:
    """The sum of the terms. Each has a row of integer exponents, one for each variable.

    Integers and fractions stay exact, unless a float is among them; then all become doubles.
    """
    import numpy

    symbols = _listed(variables)
    # NumPy would make floats of a list of large integers.
    array = numpy.asarray(coefficients, None if hasattr(coefficients, "dtype") else object)
    rows = numpy.asarray(exponents)
    if rows.ndim == 1 and (len(symbols) == 1 or rows.size == 0):
        rows = rows.reshape(len(rows), len(symbols))
    if array.ndim != 1 or rows.shape != (len(array), len(symbols)):
        raise ArgumentError("each coefficient needs a row of exponents, one for each variable")
    if rows.size > 0 and (rows.dtype.kind not in "biu" or int(rows.max()) >= 2**63):
        raise ArgumentError("the exponents must be integers of 64 bits")
    return _from_array(symbols, numpy.require(rows, numpy.int64, ["C", "A"]), array)

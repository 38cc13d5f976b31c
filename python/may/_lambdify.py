"""Expressions as compiled functions of doubles."""

from __future__ import annotations

import builtins
import math
from functools import partial
from typing import Any

from . import _commands as may
from . import _core
from ._errors import ArgumentError, ConversionError
from ._functions import fresh_symbol

__all__ = ["Lambdified", "lambdify"]


def _flattened(x: Any) -> tuple[tuple[int, ...], list[_core.Expr]]:
    """The shape of nested lists, and their items by rows."""
    shape: list[int] = []
    items = [x]
    while items and all(isinstance(item, _core.List) for item in items):
        shape.append(len(items[0]))
        if any(len(item) != shape[-1] for item in items):
            break
        items = [inner for item in items for inner in item]
    if any(isinstance(item, _core.List) for item in items):
        raise ArgumentError("the lists of expressions or variables must form an array")
    return tuple(shape), items


def _in_symbols(variables: list[Any], expressions: list[Any]) -> tuple[Any, Any]:
    """Puts a symbol for each variable such as q(t) or its derivative."""
    calls = [v for v in variables if isinstance(v, (_core.Call, _core.Derivative))]
    if not calls:
        return _core.List(variables), _core.List(expressions)
    everything = _core.List([variables, expressions])
    names = {call: fresh_symbol(f"v{i}_", everything) for i, call in enumerate(calls)}
    return _core.List([names.get(v, v) for v in variables]), may.subs(expressions, names)


class Lambdified(_core.PointCall):
    """What lambdify gives: a function that takes numbers or arrays, as a NumPy ufunc does."""

    __module__ = "may"

    def __init__(
        self, variables: _core.Value, expression: _core.Value, complex: bool, thorough: bool
    ) -> None:
        given = _core.value_of(variables)
        self.variables = given if isinstance(given, _core.List) else _core.List([given])
        self.expression = _core.value_of(expression)
        self._options = complex, thorough
        groups = [_flattened(group) for group in self.variables]
        self._shapes = [shape for shape, _ in groups]
        self.shape, items = _flattened(self.expression)
        self.nin = len(groups)
        self._source = _in_symbols([v for _, group in groups for v in group], items)
        self._real: _core.Evaluator | None = None
        self._complex: _core.Evaluator | None = None
        if complex:
            self._complex = self._compile(True)
        else:
            self._compile_real()

    def _compile(self, complex: bool) -> _core.Evaluator:
        return _core.Evaluator(self._source[1], self._source[0], complex, self._options[1])

    def _compile_real(self) -> None:
        try:
            self._real = self._compile(False)
        except ArgumentError as refusal:
            # Values that are not real, as exp(I*x) has, need complex doubles.
            try:
                self._complex = self._compile(True)
            except ArgumentError:
                raise refusal from None
            return
        if all(len(shape) <= 1 for shape in self._shapes):
            allocate = None
            if self.shape:
                import numpy

                allocate = partial(numpy.empty, self.shape)
            sizes = tuple(shape[0] if shape else -1 for shape in self._shapes)
            self._attach(self._real, sizes, allocate)

    def _inputs(self, arguments: tuple[Any, ...]) -> list[Any]:
        """An array for each variable."""
        import numpy

        if len(arguments) != self.nin:
            raise ConversionError(f"this function takes {self.nin} arguments, not {len(arguments)}")
        inputs: list[Any] = []
        for argument, shape in zip(arguments, self._shapes, strict=True):
            items = [argument]
            for length in shape:
                if any(not hasattr(item, "__len__") or len(item) != length for item in items):
                    raise ArgumentError(f"an argument must have the shape {shape} of its variables")
                items = [inner for item in items for inner in item]
            inputs += map(numpy.asanyarray, items)
        for i, array in enumerate(inputs):
            if array.dtype.kind == "O":
                array = array.astype(builtins.complex)
                inputs[i] = array if array.imag.any() else array.real
            elif array.dtype.kind not in "biufc":
                raise ConversionError(f"an array of {array.dtype} does not hold numbers")
        return inputs

    def _evaluator_for(self, inputs: list[Any]) -> tuple[_core.Evaluator, type]:
        if self._real is not None and all(array.dtype.kind != "c" for array in inputs):
            return self._real, float
        if self._complex is None:
            self._complex = self._compile(True)
        return self._complex, builtins.complex

    def _on_arrays(self, *arguments: Any, out: Any = None, where: Any = True) -> Any:
        """All calls but those at one real point."""
        import numpy

        inputs = self._inputs(arguments)
        evaluator, dtype = self._evaluator_for(inputs)
        (out,) = out if isinstance(out, tuple) else (out,)
        shapes = [array.shape for array in inputs] + [numpy.shape(where)]
        if out is not None:
            shapes.append(out.shape[len(self.shape) :])
        shape = numpy.broadcast_shapes(*set(shapes))
        direct = (
            out is not None
            and where is True
            and (out.shape, out.dtype) == (self.shape + shape, dtype)
            and out.flags.carray
            and not any(numpy.may_share_memory(out, array) for array in inputs)
        )
        result = out if direct else numpy.empty(self.shape + shape, dtype)
        if result.size > 0:
            full = (a if a.shape == shape else numpy.broadcast_to(a, shape) for a in inputs)
            arrays = tuple(numpy.require(array, dtype, ["C", "A"]) for array in full)
            evaluator.run(result, arrays, math.prod(shape))
        if out is not None:
            if not direct:
                numpy.copyto(out, result, where=where)
            return out
        for array in inputs:
            if hasattr(array, "mask"):
                result = numpy.ma.masked_where(numpy.broadcast_to(array.mask, result.shape), result)
        return result[()]

    def low_level(self) -> Any:
        """A scipy.LowLevelCallable for quad, dblquad and nquad, which then run no Python.

        It takes all variables in order: those of integration, and then the `args`. With too few or
        too many its value is NaN.
        """
        from scipy import LowLevelCallable

        if self._real is None:
            raise ArgumentError("a low-level callable has one real value")
        return LowLevelCallable(self._real.capsule())

    def __reduce__(self) -> Any:
        return Lambdified, (self.variables, self.expression, *self._options)

    def __repr__(self) -> str:
        texts = (_core.brief(x, 200)[0] for x in (self.variables, self.expression))
        return f"lambdify({', '.join(texts)})"


def lambdify(
    variables: _core.Value,
    expression: _core.Value,
    *,
    complex: bool = False,
    thorough: bool = False,
) -> Lambdified:
    """Compiles an expression, or nested lists of them, into a function of doubles.

    It has an argument for each variable; a list among the variables makes one that is a sequence.
    Arrays broadcast, and the lists' axes come first in the result. It takes `out` and `where`.

    Real arguments give real values, and NaN where there is none; unless the expression itself is
    complex, or `complex` is set. `thorough` searches longer for a formula with few operations.
    """
    return Lambdified(variables, expression, complex, thorough)

"""Conversion to and from SymPy, by structure. A part that is shared is converted once.

The names of functions are not listed here. The library's reader and writer of SymPy's syntax
translate one call of each, on placeholders, and that serves as its template.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import sympy
from sympy.core.function import Application, AppliedUndef
from sympy.core.relational import Relational

from . import _commands as may
from . import _core
from ._errors import ConversionError, Error
from ._foreign import binary_float
from ._functions import E, Ne, inf, true
from ._table import FUNCTIONS

# The parts of a value, and what makes its counterpart of theirs.
Recipe = tuple[Sequence[Any], Callable[..., Any]]


def _fold(root: Any, recipe_of: Callable[[Any], Recipe], key: Callable[[Any], Hashable]) -> Any:
    """Without recursion. Each entry keeps its value alive, as a key may be an address."""
    done: dict[Hashable, tuple[Any, Any]] = {}
    stack: list[tuple[Any, Recipe | None]] = [(root, None)]
    while stack:
        x, recipe = stack.pop()
        if recipe is not None:
            done[key(x)] = recipe[1](*[done[key(part)][0] for part in recipe[0]]), x
        elif key(x) not in done:
            recipe = recipe_of(x)
            stack.append((x, recipe))
            stack += [(part, None) for part in recipe[0]]
    return done[key(root)][0]


def _leaf(value: Any) -> Recipe:
    return (), lambda: value


def _placeholders(count: int) -> list[_core.Symbol]:
    return [_core.Symbol(f"a{i}") for i in range(count)]


# ---- To SymPy ----


def _symbol_out(x: _core.Symbol) -> Any:
    properties: dict[str, bool] = x.assumptions
    # SymPy's `nonzero` means real too.
    if properties.pop("nonzero", False):
        properties["zero"] = False
    stem, sign, index = x.name.rpartition("#")
    if sign and index.isdecimal():
        return sympy.Dummy(stem, dummy_index=int(index), **properties)
    return sympy.Symbol(x.name, **properties)


def _real_out(x: _core.Expr) -> Any:
    top, bottom, shift, bits = _core.real_parts(x)
    if bits == 0:
        return sympy.Rational(top, bottom)
    from mpmath.libmp import from_man_exp

    return sympy.Float(from_man_exp(top, shift) if top else 0, precision=bits)


def _through_text(x: _core.Expr) -> Any:
    """Only for what holds no name of the user's, since sympify evaluates."""
    try:
        return sympy.sympify(may.format(x, "sympy"))
    except Error as error:
        raise ConversionError(str(error)) from None


_constant_out = cache(_through_text)


@cache
def _function_out(name: str, count: int) -> Callable[..., Any]:
    if name not in FUNCTIONS:
        return sympy.Function(name)  # type: ignore[no-any-return]
    if name == "hyper":  # whose lists no placeholder can stand for
        return lambda above, below, x: sympy.hyper(list(above), list(below), x)
    slots = _placeholders(count)
    template = _through_text(FUNCTIONS[name](*slots))
    own = tuple(map(_symbol_out, slots))
    if isinstance(template, Application) and template.args == own:
        return template.func  # type: ignore[no-any-return]
    return lambda *arguments: template.xreplace(dict(zip(own, arguments, strict=True)))


def _product_out(*factors: Any) -> Any:
    """SymPy would multiply a number into a sum."""
    if len(factors) == 2 and factors[0].is_Number and factors[1].is_Add:
        return sympy.Mul(*factors, evaluate=False)
    return sympy.Mul(*factors)


def _partial_out(x: _core.Derivative) -> Recipe:
    call, orders = x.args

    def make(*arguments: Any) -> Any:
        slots = list(arguments)
        for i, argument in enumerate(arguments):
            others = arguments[:i] + arguments[i + 1 :]
            if orders[i] != 0 and (not argument.is_Symbol or any(a.has(argument) for a in others)):
                slots[i] = sympy.Dummy("xi")
        by = [(slot, int(order)) for slot, order in zip(slots, orders, strict=True) if order != 0]
        derivative = sympy.Derivative(_function_out(call.name, len(slots))(*slots), *by)
        moved = [pair for pair in zip(slots, arguments, strict=True) if pair[0] is not pair[1]]
        return sympy.Subs(derivative, *zip(*moved, strict=True)) if moved else derivative

    return call.args, make


def _unevaluated_out(x: _core.Unevaluated) -> Recipe:
    if x.name == "limit":
        side = ("+-", "+", "-")[int(x.args[3]) if len(x.args) > 3 else 0]
        return x.args[:3], lambda *parts: sympy.Limit(*parts, dir=side)
    kind = {"integrate": sympy.Integral, "sum": sympy.Sum, "product": sympy.Product}.get(x.name)
    if kind is None:
        raise ConversionError(f"an unevaluated {x.name} has no counterpart in SymPy")
    return x.args, lambda term, *limits: kind(term, limits)


def _series_out(x: _core.Series) -> Recipe:
    _, symbol, point, order = x.args
    scale = symbol**-order if point in (inf, -inf) else (symbol - point) ** order
    parts = may.truncate(x), scale, symbol, point
    return parts, lambda terms, size, *place: terms + sympy.Order(size, place)


def _piecewise_out(*items: Any) -> Any:
    cases = list(zip(items[1::2], items[::2], strict=False))
    return sympy.Piecewise(*cases, *[(items[-1], True)] * (len(items) % 2))


def _condition_out(x: _core.Condition) -> Recipe:
    if not x.args:
        return _leaf(sympy.true if x else sympy.false)
    connective = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}.get(x.name)
    return x.args, connective or (lambda a, b: sympy.Rel(a, b, x.name))


def _list_out(x: _core.List) -> Recipe:
    other = (str, _core.List, _core.Eq, _core.Condition)
    if isinstance(x, _core.Matrix) and not any(isinstance(e, other) for row in x for e in row):
        return [e for row in x for e in row], lambda *e: sympy.ImmutableMatrix(*x.shape, e)
    return x.args, sympy.Tuple


_OUT: dict[type, Callable[[Any], Recipe]] = {
    str: lambda x: _leaf(sympy.core.symbol.Str(x)),
    _core.Integer: lambda x: _leaf(sympy.Integer(int(x))),
    _core.Rational: lambda x: _leaf(_real_out(x)),
    _core.Float: lambda x: _leaf(_real_out(x)),
    _core.Complex: lambda x: ((x.real, x.imag), lambda a, b: a + b * sympy.I),
    _core.Symbol: lambda x: _leaf(_symbol_out(x)),
    _core.Constant: lambda x: _leaf(_constant_out(x)),
    _core.Add: lambda x: (x.args, sympy.Add),
    _core.Mul: lambda x: (x.args, _product_out),
    _core.Pow: lambda x: (x.args[1:], sympy.exp) if x.args[0] == E else (x.args, sympy.Pow),
    _core.Call: lambda x: (x.args, _function_out(x.name, len(x.args))),
    _core.Derivative: lambda x: (
        _partial_out(x) if isinstance(x.args[1], _core.List) else (x.args, sympy.Derivative)
    ),
    _core.RootOf: lambda x: _leaf(_root_out(x)),
    _core.List: _list_out,
    _core.Matrix: _list_out,
    _core.Eq: lambda x: (x.args, lambda a, b: sympy.Eq(a, b, evaluate=False)),
    _core.Unevaluated: _unevaluated_out,
    _core.Series: _series_out,
    _core.Condition: _condition_out,
    _core.Piecewise: lambda x: (x.args, _piecewise_out),
}


def _root_out(x: _core.RootOf) -> Any:
    if not all(isinstance(coefficient, _core.Rational) for coefficient in x.args):
        raise ConversionError("only a ROOTOF with rational coefficients has a counterpart in SymPy")
    return _through_text(x)


def write(value: _core.Value) -> Any:
    return _fold(_core.value_of(value), lambda x: _OUT[type(x)](x), lambda x: x)


# ---- From SymPy ----


def _refusal(x: Any) -> ConversionError:
    what = x if getattr(x, "is_Atom", False) else type(x).__name__
    return ConversionError(f"SymPy's {what} has no counterpart in may")


def _symbol_in(x: Any) -> _core.Symbol:
    if not x.is_commutative or x.is_infinite or isinstance(x, sympy.Wild):
        raise ConversionError(f"SymPy's symbol {x} does not stand for a complex number")
    if x.is_zero:
        raise ConversionError(f"SymPy's symbol {x} is assumed to be 0")
    known = {key: True for key in _core.properties() if getattr(x, f"is_{key}")}
    if x.is_zero is False:
        known["nonzero"] = True
    return _core.Symbol(f"{x.name}#{x.dummy_index}" if x.is_Dummy else x.name, **known)


def _parsed(text: str, x: Any) -> Any:
    try:
        return _core.parse(text, "sympy")
    except Error:
        raise _refusal(x) from None


_templates_in: dict[tuple[type, int], Callable[..., Any]] = {}


def _function_in(x: Any) -> Callable[..., Any]:
    slots = _placeholders(len(x.args))
    if not type(x).__module__.startswith("sympy."):
        raise _refusal(x)
    template = _parsed(f"{type(x).__name__}({', '.join(map(str, slots))})", x)
    if isinstance(template, _core.Call) and template.name not in FUNCTIONS:
        raise _refusal(x)
    if isinstance(template, _core.Call) and list(template.args) == slots:
        return FUNCTIONS[template.name]
    if isinstance(x, sympy.exp):
        return lambda exponent: may.exp(exponent)
    return lambda *arguments: may.subs(template, slots, arguments)


def _call_in(x: Any) -> Recipe:
    key = type(x), len(x.args)
    if key not in _templates_in:
        _templates_in[key] = _function_in(x)
    return x.args, _templates_in[key]


def _undefined_in(x: Any) -> Recipe:
    if x.func.__name__ in FUNCTIONS:
        raise ConversionError(f"the undefined function {x.func} has the name of a built-in one")
    return x.args, _core.Function(x.func.__name__)


def _integral_in(term: Any, *limits: Any) -> Any:
    for limit in limits:
        term = may.integrate(term, limit[0], *limit[1:] if len(limit) == 3 else ())
        if len(limit) == 2:
            term = may.subs(term, *limit)
    return term


def _repeated_in(command: Callable[..., Any]) -> Callable[..., Any]:
    def make(term: Any, *limits: Any) -> Any:
        for index, first, last in limits:
            if true == (last + 1 < first):
                raise ConversionError("a sum or product that runs downward differs in SymPy")
            term = command(term, index, first, last)
        return term

    return make


def _derivative_in(term: Any, *orders: Any) -> Any:
    for variable, order in orders:
        if not isinstance(order, _core.Integer):
            raise ConversionError("a derivative of symbolic order has no counterpart in may")
        term = may.diff(term, variable, order)
    return term


def _order_in(x: Any) -> Recipe:
    if len(x.variables) != 1:
        raise ConversionError("an O term has one variable in may")
    return (x.expr, *x.variables, *x.point), may.O


def _relation_in(x: Any) -> Recipe:
    relations: dict[str, Callable[..., Any]] = {
        "==": _core.Eq,
        "!=": Ne,
        "<": _core.Expr.__lt__,
        "<=": _core.Expr.__le__,
        ">": _core.Expr.__gt__,
        ">=": _core.Expr.__ge__,
    }
    return x.args, relations[x.rel_op]


def _connect(connective: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def make(first: Any, *rest: Any) -> Any:
        for condition in rest:
            first = connective(first, condition)
        return first

    return make


def _root_in(x: Any) -> Recipe:
    return _leaf(_parsed(f"CRootOf({x.poly.as_expr(sympy.Symbol('x'))}, {x.index})", x))


def _polynomial_in(x: Any) -> Recipe:
    if x.domain.is_FiniteField:
        raise ConversionError("a Poly with a modulus has no counterpart in may")
    return (x.as_expr(),), _core.value_of


def _step_in(x: Any) -> Recipe:
    if x.args[1:] not in ((), (sympy.S.Half,)):
        raise ConversionError("heaviside is 1/2 at 0 in may")
    return x.args[:1], FUNCTIONS["heaviside"]


def _list_in(*items: Any) -> Any:
    return _core.List(items)


_SIDES = {"+": 1, "-": -1, "+-": 0}

# The first class that fits decides.
_IN: list[tuple[Any, Callable[[Any], Recipe]]] = [
    (sympy.Add, lambda x: (x.args, _core.add_all)),
    (sympy.Mul, lambda x: (x.args, _core.multiply_all)),
    (sympy.Pow, lambda x: (x.args, _core.Expr.__pow__)),
    (sympy.Symbol, lambda x: _leaf(_symbol_in(x))),
    (sympy.Rational, lambda x: _leaf(_core.make_ratio(x.p, x.q))),
    (sympy.Float, lambda x: _leaf(_core.value_of(binary_float(x._mpf_, x._prec)))),
    (AppliedUndef, _undefined_in),
    (sympy.Heaviside, _step_in),
    (sympy.hyper, lambda x: (x.args, FUNCTIONS["hyper"])),
    (sympy.MatrixBase, lambda x: (x.tolist(), _list_in)),
    (sympy.NDimArray, lambda x: (x.tolist(), _list_in)),
    ((list, tuple, sympy.Tuple, sympy.FiniteSet), lambda x: (list(x), _list_in)),
    (dict, lambda x: ([sympy.Eq(*pair, evaluate=False) for pair in x.items()], _list_in)),
    ((int, float, complex, _core.Expr), lambda x: _leaf(_core.value_of(x))),
    (sympy.core.symbol.Str, lambda x: _leaf(x.name)),
    (Relational, _relation_in),
    (sympy.And, lambda x: (x.args, _connect(_core.Expr.__and__))),
    (sympy.Or, lambda x: (x.args, _connect(_core.Expr.__or__))),
    (sympy.Not, lambda x: (x.args, _core.Expr.__invert__)),
    (sympy.Piecewise, lambda x: (x.args, _core.Piecewise)),
    (sympy.Derivative, lambda x: (x.args, _derivative_in)),
    (sympy.Subs, lambda x: (x.args, may.subs)),
    (sympy.Integral, lambda x: (x.args, _integral_in)),
    (sympy.Sum, lambda x: (x.args, _repeated_in(may.sum))),
    (sympy.Product, lambda x: (x.args, _repeated_in(may.product))),
    (sympy.Limit, lambda x: ((*x.args[:3], _SIDES[str(x.args[3])]), may.limit)),
    (sympy.Order, _order_in),
    (sympy.CRootOf, _root_in),
    (sympy.Poly, _polynomial_in),
    (sympy.UnevaluatedExpr, lambda x: (x.args, may.hold)),
    (Application, _call_in),
    ((sympy.AtomicExpr, sympy.logic.boolalg.BooleanAtom), lambda x: _leaf(_constant_in(x))),
]


def _constant_in(x: Any) -> Any:
    own = type(x).__module__.startswith(("sympy.core", "sympy.logic"))
    value = _parsed(str(x), x) if own else x
    if not isinstance(value, _core.Expr) or isinstance(value, _core.Symbol):
        raise _refusal(x)
    return value


@cache
def _reader(kind: type) -> Callable[[Any], Recipe] | None:
    return next((reader for bases, reader in _IN if issubclass(kind, bases)), None)


def _recipe_in(x: Any) -> Recipe:
    reader = _reader(x.__class__)
    if reader is None:
        raise _refusal(x)
    return reader(x)


def read(expression: Any) -> Any:
    return _fold(expression, _recipe_in, id)

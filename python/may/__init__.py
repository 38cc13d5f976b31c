"""Symbolic computation with libmay.

    >>> import may
    >>> x, y = may.symbols("x y")
    >>> may.factor(x**2 - y**2)
    (x + y)*(x - y)
    >>> may.integrate(may.exp(-x**2), x, 0, may.inf)
    sqrt(pi)/2

Each function and command of the language is a function here, and a method of Expr;
print(may.help()) lists them. Failures raise subclasses of Error.
"""

import builtins as _builtins
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _classes, _core  # noqa: F401
from ._commands import *  # noqa: F403
from ._core import (
    Add as Add,
    Call as Call,
    Command as Command,
    Complex as Complex,
    Condition as Condition,
    Constant as Constant,
    Derivative as Derivative,
    Eq as Eq,
    Expr as Expr,
    Float as Float,
    Function as Function,
    Integer as Integer,
    List as List,
    Matrix as Matrix,
    Mul as Mul,
    Number as Number,
    Piecewise as Piecewise,
    Pow as Pow,
    Rational as Rational,
    RootOf as RootOf,
    Series as Series,
    Symbol as Symbol,
    Unevaluated as Unevaluated,
    budget as budget,
    dumps as dumps,
    free_unused as free_unused,
    loads as loads,
    set_device as set_device,
    set_memory_limit as set_memory_limit,
    set_threads as set_threads,
    statistics as statistics,
)
from ._errors import *  # noqa: F403
from ._foreign import from_sympy as from_sympy, sort_key as sort_key, to_sympy as to_sympy
from ._functions import *  # noqa: F403
from ._lambdify import *  # noqa: F403
from ._plots import *  # noqa: F403
from ._terms import *  # noqa: F403

__version__ = _core.version

if not _TYPE_CHECKING:
    # `from may import *` leaves Python's own sum, max, map and the like alone.
    __all__ = [name for name in dir() if name[0] != "_" and not hasattr(_builtins, name)]

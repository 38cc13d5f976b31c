"""Values as a person sees them, abbreviated at a cost that does not follow their size."""

from __future__ import annotations

from . import _commands as may
from . import _core
from ._errors import LimitError

REPR_BYTES = 20000
LATEX_BYTES = 2000
MOST_ITEMS = 8
LEAST_BYTES = 60


def brief(x: _core.Expr) -> str:
    return _core.brief(x, REPR_BYTES)[0]


def _fits(x: _core.Value, room: int) -> bool:
    """The brief text may pass the room with its last part, and still be whole."""
    text, whole = _core.brief(x, room)
    return whole and len(text) <= 2 * room


def _sum(x: _core.Add, room: int) -> str:
    count = int(may.nops(x))
    terms: list[_core.Expr] = []
    while len(terms) < min(count, MOST_ITEMS) and _fits([*terms, may.op(x, len(terms) + 1)], room):
        terms.append(may.op(x, len(terms) + 1))
    if not terms:
        terms.append(may.op(x, 1))
    shown = (
        _abbreviated(_core.Add(*terms), room) if len(terms) == 1 else may.latex(_core.Add(*terms))
    )
    return rf"{shown} + \cdots \text{{ ({count:,} terms)}}"


def _items(x: _core.List, room: int) -> list[str]:
    count = min(len(x), MOST_ITEMS)
    return [_abbreviated(x[i], room // count) for i in range(count)] + [r"\cdots"] * (
        len(x) > count
    )


def _matrix(x: _core.Matrix, room: int) -> str:
    height, width = x.shape
    rows = [_items(x[i], room // min(height, MOST_ITEMS)) for i in range(min(height, MOST_ITEMS))]
    if height > MOST_ITEMS:
        rows.append([r"\vdots"] * min(width, MOST_ITEMS) + [r"\ddots"] * (width > MOST_ITEMS))
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}_{{{height} \times {width}}}"


def _enclosed(x: _core.Expr, room: int) -> str:
    text = _abbreviated(x, room)
    return text if isinstance(x, (_core.Symbol, _core.Call)) else rf"\left({text}\right)"


def _abbreviated(x: _core.Expr, room: int) -> str:
    """Each step down has less room, so the depth is small."""
    if _fits(x, max(room, LEAST_BYTES)):
        return str(may.latex(x))
    if room >= LEAST_BYTES:
        if isinstance(x, _core.Add):
            return _sum(x, room // 2)
        if isinstance(x, _core.Matrix):
            return _matrix(x, room // 2)
        if isinstance(x, _core.List):
            return rf"\left[{', '.join(_items(x, room // 2))}\right]"
        if isinstance(x, _core.Eq):
            return " = ".join(_abbreviated(side, room // 2) for side in x.args)
        if isinstance(x, _core.Mul) and may.nops(x) <= MOST_ITEMS:
            return " ".join(_enclosed(factor, room // len(x.args)) for factor in x.args)
        if isinstance(x, _core.Pow):
            base, exponent = x.args
            return f"{_enclosed(base, room * 3 // 4)}^{{{_abbreviated(exponent, room // 4)}}}"
    return str(may.latex(_core.brief(x, max(room // 8, LEAST_BYTES // 2))[0]))


def notebook_latex(x: _core.Expr) -> str | None:
    try:
        return rf"$\displaystyle {_abbreviated(x, LATEX_BYTES)}$"
    except LimitError:
        return None

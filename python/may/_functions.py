"""The functions that are no commands, and the commands that take or give something else here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._errors import ArgumentError
from ._table import ENTRIES

__all__ = [
    "E",
    "EulerGamma",
    "I",
    "Ne",
    "assume",
    "false",
    "fresh_symbol",
    "inf",
    "is_",
    "parse",
    "pi",
    "precision",
    "symbols",
    "true",
    "value",
]


def parse(
    text: str,
    syntax: str = "may",
    symbols: Iterable[_core.Symbol] | Mapping[str, _core.Value] | None = None,
) -> Any:
    """The value of one expression in "may", "sympy", "mathematica", "maple", "maxima" or "form".

    A name is a symbol without assumptions, unless it is that of one of the symbols given; a dict
    gives names any values. The text cannot touch a file, or run Python.
    """
    return _core.parse(text, syntax) if symbols is None else _core.parse(text, syntax, symbols)


pi: _core.Constant = parse("pi")
E: _core.Constant = parse("exp(1)")
EulerGamma: _core.Constant = parse("EulerGamma")
inf: _core.Constant = parse("inf")
I: _core.Complex = parse("I")  # noqa: E741
true: _core.Condition = parse("true")
false: _core.Condition = parse("false")


def value(x: _core.Value, /) -> Any:
    """x as an expression, as any function would take it. A str stays a text: see parse."""
    return _core.value_of(x)


def _spelt_out(word: str) -> list[str]:
    """x:3 is x0, x1 and x2, and x1:3 is x1 and x2."""
    head, colon, end = word.rpartition(":")
    if not colon:
        return [word]
    stem = head.rstrip("0123456789")
    if not (stem and end.isdecimal()):
        raise ArgumentError(f"a range of names is written x:3 or x1:4, and not {word}")
    return [f"{stem}{i}" for i in range(int(head[len(stem) :] or 0), int(end))]


def symbols(names: str, /, **properties: bool) -> Any:
    """A tuple of symbols, or one symbol for one name.

    Spaces or commas part the names, and x:3 stands for x0, x1 and x2. The properties are those of
    Symbol, as in symbols("a b", positive=True).
    """
    words = names.replace(",", " ").split()
    if not words:
        raise ArgumentError("symbols takes at least one name")
    made = tuple(_core.Symbol(name, **properties) for word in words for name in _spelt_out(word))
    return made[0] if words == [names.strip()] and ":" not in names else made


def fresh_symbol(stem: str, /, *values: _core.Value) -> _core.Symbol:
    """The first of the symbols stem1, stem2, ... whose name none of the values holds."""
    return _core.unused_symbol(stem, values)


def _with_names(arguments: Iterable[_core.Value]) -> list[_core.Value]:
    return [_core.Symbol(x) if isinstance(x, str) else x for x in arguments]


def assume(subject: _core.Value, /, *properties: _core.Value) -> Any:
    """The symbol of the same name with these properties, such as "real", or in this range.

    assume(x, "positive") and assume((0 < x) & (x < 1)) each give a new symbol, and leave x alone.
    """
    return ENTRIES["assume"].command(subject, *_with_names(properties))


def is_(subject: _core.Value, /, *properties: str) -> bool | None:
    """Whether it has the properties, such as "positive", or without them whether a condition holds.

    True is for all values of its symbols, False for none, and None where neither is proved.
    """
    answer = ENTRIES["is_"].command(subject, *_with_names(properties))
    return None if isinstance(answer, _core.Symbol) else bool(answer)


def Ne(a: _core.Value, b: _core.Value, /) -> _core.Condition:
    """The condition that two values differ. The operator != compares their structure."""
    return _core.make_unequal(a, b)


class precision:
    """A context in which this thread's new floats have so many bits. At first they have 53."""

    __module__ = "may"

    def __init__(self, bits: int) -> None:
        self._bits = bits
        self._earlier: list[int] = []

    def __enter__(self) -> None:
        self._earlier.append(_core.set_precision(self._bits))

    def __exit__(self, *exception: object) -> None:
        _core.set_precision(self._earlier.pop())

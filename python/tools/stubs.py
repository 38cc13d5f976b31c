"""Writes _commands.pyi from the command table of the built package: stubs.py FILE"""

import re
import sys
from keyword import iskeyword
from pathlib import Path

from may._table import ADAPTED, ENTRIES, Entry

HEAD = '''"""Written from the library's command table."""

from typing import Any, overload

from ._core import Compound, Expr, List, Value
from ._plots import Plot

'''


def _parameter_names(entry: Entry, count: int) -> list[str]:
    """Those of the usage's first form, as far as they are plain words."""
    form = entry.usage.partition("(")[2].partition(")")[0].replace("[,", ",").replace("]", "")
    words = [word.strip() for word in form.split(",")]
    names: list[str] = []
    plain = True
    for i in range(count):
        plain = plain and i < len(words) and re.fullmatch("[A-Za-z]+", words[i]) is not None
        usable = plain and not iskeyword(words[i]) and words[i] not in names
        names.append(words[i] if usable else f"argument{i + 1}")
    return names


def _parameters(entry: Entry, first: str | None) -> str:
    """With the type of the first; None makes a method's."""
    options = "=" in entry.usage or "option" in entry.usage
    required = 1 if options and entry.most < 0 and not entry.draws else entry.fewest
    names = _parameter_names(entry, required if entry.most < 0 else entry.most)
    parts = [f"{name}: Value" + " = ..." * (i >= required) for i, name in enumerate(names)]
    if parts:
        head = "self" if first is None else parts[0].replace("Value", first)
        parts = [head, *parts[1:], "/"]
    return ", ".join(parts + ["*more: Value"] * (entry.most < 0) + ["**options: Value"] * options)


def _result(entry: Entry) -> str:
    """The type of the example's value."""
    if entry.draws:
        return "Plot"
    if entry.value is None:
        return "Any"
    if entry.value in ("true", "false"):
        return "bool"
    return {'"': "str", "[": "List"}.get(entry.value[0], "Expr")


def _definition(entry: Entry, first: str | None, result: str, indent: str = "") -> str:
    return (
        f"{indent}def {entry.name}({_parameters(entry, first)}) -> {result}:\n"
        f"{indent}    {entry.doc!r}\n"
    )


def _function(entry: Entry) -> str:
    """What gives an expression may give a list for a list."""
    plain = _definition(entry, "Value", _result(entry))
    if _result(entry) != "Expr" or entry.fewest == 0:
        return plain
    return f"@overload\n{_definition(entry, 'Compound', 'Any')}@overload\n{plain}"


def text() -> str:
    entries = [entry for entry in ENTRIES.values() if entry.name not in ADAPTED]
    methods = [entry for entry in entries if entry.is_method]
    return "".join(
        [
            HEAD,
            f"__all__ = {[entry.name for entry in entries]!r}\n\n",
            *map(_function, entries),
            "\nclass _Methods:\n",
            *(_definition(entry, None, _result(entry), "    ") for entry in methods),
            "\nclass _ListMethods:\n",
            *(_definition(e, None, "Any", "    ") for e in methods if _result(e) == "Expr"),
        ]
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(text(), encoding="utf-8")

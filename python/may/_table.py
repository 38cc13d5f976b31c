"""The library's table of functions and commands."""

from keyword import iskeyword

from . import _core


class Entry:
    """One that works outside scripts. `most` is -1 for any number of arguments."""

    def __init__(self, row: "_core.Row") -> None:
        self.command, self.usage, self.help, self.example, self.value = row[:5]
        self.fewest, self.most, self.is_function = row[5:8]
        name = self.command.name
        self.name = name + "_" if iskeyword(name) else name

    @property
    def doc(self) -> str:
        shown = f"\n    {self.value}" if self.value is not None else ""
        return (
            f"{self.usage}\n\n{self.help}\n\n"
            f"An example, in the language of the may command:\n\n    > {self.example}{shown}"
        )

    @property
    def draws(self) -> bool:
        return self.name.endswith("plot")

    @property
    def is_method(self) -> bool:
        """Whether its first argument can be an expression, and the name is free for a method."""
        on_text = self.usage.partition("(")[2].startswith('"')
        return self.fewest > 0 and not on_text and self.name not in PROPERTIES + REDUCTIONS


# The commands that are properties of Expr, and those that _functions.py adapts to Python.
PROPERTIES = ("kind", "lhs", "rhs", "real", "imag")
ADAPTED = ("assume", "is_", "parse")
# NumPy would take methods of these names for its own.
REDUCTIONS = ("sum", "max", "min")

ENTRIES = {entry.name: entry for entry in (Entry(row) for row in _core.commands() if not row[8])}
FUNCTIONS = {entry.command.name: entry.command for entry in ENTRIES.values() if entry.is_function}

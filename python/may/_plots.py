"""Plots: text in a terminal, and SVG in a notebook or a file."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property

from . import _core
from ._errors import ArgumentError
from ._table import Entry

__all__ = ["Plot"]


class Plot:
    """What plot and its kin give. str() is a drawing in Braille, and a notebook shows the SVG."""

    __module__ = "may"

    def __init__(self, command: str, arguments: _core.List, options: _core.List) -> None:
        self._command = command
        self._arguments = arguments, options

    @cached_property
    def text(self) -> str:
        return _core.draw(self._command, None, *self._arguments)

    @cached_property
    def svg(self) -> str:
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "plot.svg")
            self.save(path)
            with open(path, encoding="utf-8") as file:
                return file.read()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture to a file, whose name ends in .svg."""
        _core.draw(self._command, os.fspath(path), *self._arguments)

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def plotter(entry: Entry) -> Callable[..., Plot]:
    def draw(*arguments: _core.Value, **options: _core.Value) -> Plot:
        if len(arguments) < entry.fewest:
            raise ArgumentError(f"{entry.name} is called as {entry.usage}")
        rest = [*_core.List(arguments[entry.fewest :]), *_core.List(options)]
        paths = [value for value in rest if isinstance(value, str)]
        equations = _core.List([value for value in rest if not isinstance(value, str)])
        plot = Plot(entry.name, _core.List(arguments[: entry.fewest]), equations)
        for path in paths:
            plot.save(path)
        # So an error is raised here, and not when the plot is shown.
        if not paths:
            _ = plot.text
        return plot

    return draw

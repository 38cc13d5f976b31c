"""A function for each entry of the command table. tools/stubs.py writes this module's types."""

from typing import TYPE_CHECKING, Any

from ._plots import plotter
from ._table import ADAPTED, ENTRIES

if TYPE_CHECKING:
    # These stand in for those types, in a source tree.
    def __getattr__(name: str) -> Any: ...

    class _Methods: ...

    class _ListMethods: ...

else:
    __all__ = [name for name in ENTRIES if name not in ADAPTED]

for _name, _entry in ENTRIES.items():
    if _name not in ADAPTED:
        _function: Any = plotter(_entry) if _entry.draws else _entry.command
        _function.__name__ = _function.__qualname__ = _name
        _function.__doc__ = _entry.doc
        _function.__module__ = "may"
        globals()[_name] = _function

"""The exceptions: one for each error of the library."""

__all__ = [
    "ArgumentError",
    "CancelledError",
    "ConversionError",
    "DeadlineError",
    "DeviceError",
    "DivisionError",
    "Error",
    "FileError",
    "FormatError",
    "IndeterminateError",
    "LimitError",
    "NoLimitError",
    "OutOfMemoryError",
    "ParseError",
    "RangeError",
]


class Error(Exception):
    """The base of all of may's exceptions."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed, or would pass the memory limit."""


class LimitError(Error):
    """The job is past a stated limit, or its answer cannot be proved."""


class ArgumentError(Error, ValueError):
    """An argument is of the wrong kind, or their number is wrong."""


class ConversionError(Error, TypeError):
    """A value has no counterpart of the type that is asked for."""


class RangeError(Error, OverflowError):
    """A number is too large for a Python float."""


class ParseError(Error, ValueError):
    """A text is not in the language. Its line and column count from 1."""

    line = 0
    column = 0


class DivisionError(Error, ZeroDivisionError):
    """A division by zero or by a zero divisor, or a pole."""


class IndeterminateError(Error, ArithmeticError):
    """inf - inf, 0*inf, a NaN and the like."""


class DeviceError(Error):
    """An OpenCL device is missing, or cannot do the job."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """Saved bytes are damaged, or of another kind or a later version."""


class NoLimitError(Error, ArithmeticError):
    """A limit does not exist, or an integral or a sum diverges."""


class CancelledError(Error):
    """The budget was cancelled."""


class DeadlineError(Error, TimeoutError):
    """The budget's time is spent."""


# In the order of may_status_t.
_BY_STATUS = (
    Error,
    OutOfMemoryError,
    LimitError,
    ArgumentError,
    ParseError,
    DivisionError,
    IndeterminateError,
    DeviceError,
    FileError,
    FormatError,
    NoLimitError,
    CancelledError,
    DeadlineError,
)

for _name in __all__:
    globals()[_name].__module__ = "may"


def make_error(status: int, message: str, line: int, column: int) -> Error:
    """For the extension module."""
    kind = _BY_STATUS[status] if status < len(_BY_STATUS) else Error
    error = kind(f"{line}:{column}: {message}" if line else message)
    if isinstance(error, ParseError):
        error.line, error.column = line, column
    return error

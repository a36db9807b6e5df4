"""The ways in which a case can end without passing."""

from collections.abc import Iterator
from contextlib import contextmanager


class Mismatch(AssertionError):
    """A wrong result. `cell_map` has a line for each row of a tile: `.` if right, `X` if wrong."""

    __module__ = "pyjm.testing"

    def __init__(self, message: str, cell_map: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.cell_map = cell_map
        if cell_map:
            self.add_note("\n".join(cell_map))  # for pytest's traceback


class Unsupported(Exception):
    """The device lacks something that the case needs. This is never a pass."""

    __module__ = "pyjm.testing"


class KnownFault(Mismatch):
    """A wrong result with a known cause in a driver that is not the one being qualified."""

    __module__ = "pyjm.testing"

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


class InterpretationMismatch(Mismatch):
    """A result that is wrong by our interpretation of an ambiguity, and may be right by another."""


@contextmanager
def by_interpretation() -> Iterator[None]:
    """Marks the checks that rest on the case's `interpretation`, which excuses no others.

    Put it last, after checking all that every interpretation agrees on. In a case that has no
    interpretation, it excuses nothing.
    """
    try:
        yield
    except Mismatch as mismatch:
        raise InterpretationMismatch(str(mismatch), mismatch.cell_map) from None

"""The functions that exist only inside a kernel. These bodies run under `interpret=True`."""

from contextvars import ContextVar
from typing import Any

from pyjm._arguments import integer
from pyjm._jit.interpreted_tile import InterpretedTile, coordinates_of

GRID_AXES = 3

# The program that is being interpreted.
current_program: ContextVar[tuple[int, ...] | None] = ContextVar("current_program", default=None)


def program_id(axis: int) -> int:
    """Which program this is, along one axis of the grid."""
    return _require_kernel("program_id")[grid_axis(axis)]


def coordinates(tile: Any) -> tuple[Any, Any]:
    """The row and the column that each element has in the tile, as two int32 tiles."""
    _require_kernel("coordinates")
    if not isinstance(tile, InterpretedTile):
        raise TypeError(f"pyjm.coordinates takes a tile, not {type(tile).__name__}.")
    return coordinates_of(tile)


def grid_axis(axis: object) -> int:
    if (number := integer("axis", axis)) not in range(GRID_AXES):
        raise ValueError(f"axis is {number}, and a grid has the axes 0, 1 and 2.")
    return number


def _require_kernel(name: str) -> tuple[int, ...]:
    if (program := current_program.get()) is None:
        raise TypeError(
            f"pyjm.{name} works only inside a kernel. Decorate the function with @pyjm.jit, and "
            "launch it as function[grid](arguments)."
        )
    return program

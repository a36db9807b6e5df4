"""What the compiler knows of a value that exists only at run time: its type, and its C++.

Anything else is a constant, and stands for itself. A tuple may hold both kinds.
"""

import enum
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyjm._jit.tile_kind import Number, TileKind
from pyjm._tiles.tile_type import TileType
from pyjm._wording import shown

Value = Any


class NeedsConstant(TypeError):
    """A loop over a constant range answers this by writing its body out once for each trip."""


class Runtime:
    """Its `repr` describes it, since the checks of arguments show what they were given."""


@dataclass(frozen=True, repr=False)
class Scalar(Runtime):
    number: Number
    code: str
    is_compound: bool = False  # it needs parentheses as an operand
    is_element: bool = False  # of a tile, so it differs from lane to lane

    @property
    def operand(self) -> str:
        return f"({self.code})" if self.is_compound else self.code

    def __repr__(self) -> str:
        return f"a run-time {number_name(self.number)}"


class Held(enum.Enum):
    """Where a tile's elements are."""

    JOINT_MATRIX = enum.auto()  # in a joint_matrix variable
    VALUES = enum.auto()  # in a variable of <jit/values.hpp>
    NOWHERE = enum.auto()  # `code` computes the element in the slot `at`


@dataclass(frozen=True, repr=False)
class Tile(Runtime):
    kind: TileKind
    held: Held
    code: str
    tile_type: TileType | None = None  # of a joint_matrix
    is_compound: bool = False
    is_unnamed: bool = False  # no Python name has this variable yet, so the first one need not copy

    def __repr__(self) -> str:
        return str(self.kind)


@dataclass(frozen=True)
class ArrayType:
    number: Number
    ndim: int
    unit_axis: int | None  # the one with stride 1, which decides the layout of a matrix
    is_packed: bool = False


@dataclass(frozen=True, repr=False)
class Array(Runtime):
    type: ArrayType
    code: str
    arguments: frozenset[str]  # the kernel's parameters that it may be a view of

    def __repr__(self) -> str:
        what = "Packed" if self.type.is_packed else "array"
        return f"a {self.type.ndim}-D {np.dtype(self.type.number)} {what}"


@dataclass(frozen=True, repr=False)
class Range(Runtime):
    code: str

    def __repr__(self) -> str:
        return "a range whose length is known only at run time"


@dataclass(eq=False)
class Cell:
    """Where a name, or an item of a list, keeps its value."""

    name: str
    value: Value
    depth: int  # of the C++ block that it was made in


@dataclass(eq=False, repr=False)
class List(Runtime):
    """It exists only in the compiler. Each item is a C++ variable of its own."""

    cells: list[Cell]
    depth: int

    def __repr__(self) -> str:
        return f"a list of {len(self.cells)}"


def number_name(number: Number) -> str:
    return np.dtype(number).name if issubclass(number, np.generic) else number.__name__


def is_constant(value: Value) -> bool:
    if isinstance(value, slice):
        return is_constant((value.start, value.stop, value.step))
    if isinstance(value, tuple):
        return all(map(is_constant, value))
    return not isinstance(value, Runtime)


def constant(what: str, value: Value) -> Any:
    """The value, which must be known now. A list becomes a tuple."""
    if isinstance(value, List):
        value = tuple(cell.value for cell in value.cells)
    if not is_constant(value):
        raise NeedsConstant(
            f"{what} must be a constant, not {shown(value)}. Write it out, or take it from a "
            "variable outside the kernel."
        )
    return value


def as_tuple(value: Value) -> tuple[Value, ...]:
    """The items of a list, a tuple or a constant range."""
    if isinstance(value, List):
        return tuple(cell.value for cell in value.cells)
    if isinstance(value, Range):
        raise NeedsConstant(f"this is {value}. Loop over it with `for`, or make its ends constant.")
    if isinstance(value, range) and value[1024:]:
        raise ValueError(f"{value} is too long to write out. Use at most 1,024 items.")
    if not isinstance(value, tuple | range):
        raise TypeError(
            f"a kernel can go through a list, a tuple or a range, but not {shown(value)}. Loop "
            "over a range of indices."
        )
    return tuple(value)

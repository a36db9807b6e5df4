"""The closed sets of words that describe a call on a tile.

A member equals its string, and callers may pass either, so compare with `==` and never with `is`.
Convert a member with `str` before it becomes part of a public result.
"""

from enum import StrEnum


class Name(StrEnum):
    """A member shows as its plain string in `repr` too, so that messages never name the class."""

    def __repr__(self) -> str:
        return repr(self.value)


class Use(Name):
    """The role of a tile in D = A × B + C."""

    A = "a"
    B = "b"
    ACCUMULATOR = "accumulator"


class Layout(Name):
    """How a matrix lies in memory."""

    ROW_MAJOR = "row_major"
    COL_MAJOR = "col_major"
    PACKED = "packed"  # VNNI: the elements of one column fill a 32-bit word


class Form(Name):
    """The overload of a load, store or fill."""

    REGULAR = "regular"  # takes a pointer to the tile
    OFFSET = "offset"  # takes a pointer to the matrix, and the tile's indices
    CHECKED = "checked"  # also takes the matrix's height and width, and stays inside them
    FALLBACK = "fallback"  # pyjm's own, which goes through local memory and allows any strides


class Memory(Name):
    """The address space that a pointer refers to."""

    GLOBAL = "global"
    LOCAL = "local"


class Kind(Name):
    """What a call does."""

    LOAD = "load"
    STORE = "store"
    FILL = "fill"
    MAD = "mad"
    APPLY = "apply"
    APPLY_TWO = "apply_two"  # joint_matrix_apply on two tiles
    APPLY_COORDINATES = "apply_coordinates"  # its function also gets each element's row and column
    COPY = "copy"
    PREFETCH = "prefetch"

"""The type of a tile inside a kernel, and how shapes combine. Both modes ask these rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from ml_dtypes import bfloat16
from numpy.lib.array_utils import normalize_axis_tuple

from pyjm._arguments import integers
from pyjm._hardware.elements import ELEMENTS, dtype_of, element_of
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Use
from pyjm._rules.access import Access
from pyjm._rules.judge import require_rule
from pyjm._rules.wording import Rule
from pyjm._tiles.tile_type import TileType
from pyjm._wording import shown

# A NumPy scalar type, or Python's own int, float or bool.
Number = type[Any]

TILE_NUMBERS: tuple[Number, ...] = (
    *(np.bool_, np.int8, np.uint8, np.int16, np.int32),
    *(np.float16, bfloat16, np.float32),
)
_MASK_NUMBERS = (np.bool_, np.int8, np.uint8)
_ROWS, _COLUMNS = 0, 1


def is_real(number: Number) -> bool:
    return number is bfloat16 or issubclass(number, float | np.floating)


def is_boolean(number: Number) -> bool:
    return number in (bool, np.bool_)


def tile_number(dtype: object) -> Number:
    if (number := dtype_of(dtype).type) not in TILE_NUMBERS:
        names = ", ".join(np.dtype(each).name for each in TILE_NUMBERS)
        raise TypeError(f"a tile cannot hold {np.dtype(number)}. Use one of {names}.")
    return number


def is_mask(number: Number, use: Use) -> bool:
    """No joint_matrix has such elements, but the fallback form loads them for computing with."""
    return use == Use.ACCUMULATOR and number in _MASK_NUMBERS


def require_supported(tile_type: TileType, profile: Profile, *, checked: bool = False) -> None:
    access = Access(
        profile, tile_type.element, 0, layout=tile_type.layout, use=tile_type.use, checked=checked
    )
    require_rule(Rule.COMBINATION, replace(access, shape=tile_type.shape))


@dataclass(frozen=True)
class TileKind:
    """A joint_matrix's type, or that of something computed from one, such as its row sums."""

    use: Use
    number: Number
    extent: tuple[int, int]  # rows and columns; 1 along an axis that has been reduced
    axes: tuple[int, ...] = (_ROWS, _COLUMNS)  # those that NumPy's shape has

    @classmethod
    def of(cls, tile_type: TileType) -> "TileKind":
        return cls(tile_type.use, tile_type.element.dtype.type, tile_type.shape)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.extent[axis] for axis in self.axes)

    def __str__(self) -> str:
        return f"a {np.dtype(self.number)} tile of shape {self.shape} and use {self.use!r}"

    def tile_type(self, profile: Profile) -> TileType:
        """For a store, a mad or a copy, which need a tile that the hardware has."""
        dtype = np.dtype(self.number)
        if len(self.axes) != 2:
            raise TypeError(f"this is {self}, and the call needs two axes. Pass keepdims=True.")
        if self.number in (np.bool_, np.int16):
            raise TypeError(f"no joint_matrix holds {dtype}. Cast it, as with .astype(np.int32).")
        is_tf32 = self.number is np.float32 and self.use != Use.ACCUMULATOR
        element = ELEMENTS["tf32"] if is_tf32 else element_of(dtype)
        tile_type = TileType.plain(element, self.use, self.extent)
        require_supported(tile_type, profile)
        return tile_type

    def coordinates(self) -> "TileKind":
        if len(self.axes) != 2:
            raise TypeError(f"{self} has no rows and columns. Pass keepdims=True.")
        return replace(self, number=np.int32)

    def reduced_axes(self, axis: object) -> tuple[int, ...]:
        """Which of rows and columns a reduction's `axis` means."""
        if axis is None:
            return self.axes
        chosen = normalize_axis_tuple(integers("axis", axis), len(self.axes))
        return tuple(self.axes[index] for index in chosen)

    def reduced(self, axes: tuple[int, ...], keepdims: bool) -> "TileKind":
        rows, cols = (1 if axis in axes else self.extent[axis] for axis in (_ROWS, _COLUMNS))
        kept = self.axes if keepdims else tuple(axis for axis in self.axes if axis not in axes)
        return replace(self, extent=(rows, cols), axes=kept)

    def indexed(self, key: object) -> "TileKind":
        """A tile takes only the index that puts back the axis that a reduction dropped."""
        keys = key if isinstance(key, tuple) else (key,)
        new_axes = [index for index, each in enumerate(keys) if each is None]
        others = [each for each in keys if each is not None]
        is_whole = all(each is ... or each == slice(None) for each in others)
        if is_whole and len(self.axes) == 1 and len(others) <= 1 and new_axes == [1 - self.axes[0]]:
            return replace(self, axes=(_ROWS, _COLUMNS))
        raise TypeError(
            f"{self} cannot be indexed with {shown(key)}, since its elements are spread over "
            "lanes. Select with np.where and pyjm.coordinates, or store the tile."
        )


def broadcast(kinds: Sequence[TileKind], number: Number) -> TileKind:
    first = kinds[0]
    for kind in kinds:
        if kind.use != first.use:
            raise TypeError(
                f"tiles of use {first.use!r} and {kind.use!r} cannot be mixed. Convert one with "
                "pyjm.joint_matrix_copy(tile, use=...)."
            )
        if kind.axes != first.axes and (_ROWS,) in (kind.axes, first.axes):
            raise ValueError(
                f"the shapes {first.shape} and {kind.shape} do not fit: NumPy would pair a value "
                "for each row with the columns. Reduce with keepdims=True."
            )
    rows, cols = (max(kind.extent[axis] for kind in kinds) for axis in (_ROWS, _COLUMNS))
    if any(kind.extent[0] not in (1, rows) or kind.extent[1] not in (1, cols) for kind in kinds):
        shapes = " and ".join(str(kind.shape) for kind in kinds)
        raise ValueError(
            f"tiles of the shapes {shapes} do not broadcast. Along each axis, the lengths must be "
            "equal or 1."
        )
    axes = tuple(sorted({axis for kind in kinds for axis in kind.axes}))
    return TileKind(first.use, number, (rows, cols), axes)

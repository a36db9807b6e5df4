"""pyjm.Tile, and what every tile call needs to know about one."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyjm._arrays.comparable import ComparedByValue
from pyjm._arrays.numpy_operand import NumPyOperand
from pyjm._devices.target import Target, resolve_target
from pyjm._tiles.tile_type import TileType


class Tile(ComparedByValue, NumPyOperand):
    """The values of a joint_matrix between two calls. `numpy.asarray` gives them."""

    _values: NDArray[Any]
    _type: TileType
    _target: Target

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Tile with pyjm.joint_matrix_load or pyjm.joint_matrix_fill.")

    @property
    def shape(self) -> tuple[int, int]:
        return self._type.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32 for a tf32 tile."""
        return self._values.dtype

    @property
    def use(self) -> str:
        return str(self._type.use)

    @property
    def target(self) -> Target:
        return self._target

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Tile cannot be changed in place, so NumPy needs a copy of it.")
        return np.array(self._values, dtype)

    def __repr__(self) -> str:
        return f"<pyjm.Tile {self._type}>"


def make_tile(values: NDArray[Any], tile_type: TileType, target: Target) -> Tile:
    """The tile forgets the layout of the memory that it was loaded from."""
    tile = object.__new__(Tile)
    tile._values, tile._target = values, target
    tile._type = TileType.plain(tile_type.element, tile_type.use, tile_type.shape)
    return tile


def type_of(tile: Tile) -> TileType:
    """A property would be public for good."""
    return tile._type


def target_of(tiles: dict[str, object], target: Target | None) -> Target:
    """The target that was asked for, else the one that all the tiles have."""
    targets = []
    for name, tile in tiles.items():
        if not isinstance(tile, Tile):
            raise TypeError(
                f"{name} must be a pyjm.Tile, not {type(tile).__name__}. Make one with "
                "pyjm.joint_matrix_load or pyjm.joint_matrix_fill, and check the arguments' order."
            )
        if tile.target not in targets:
            targets.append(tile.target)
    if target is None and len(targets) > 1:
        # Two Target objects that were made alike are the same target.
        names = list(dict.fromkeys(map(repr, targets)))
        if len(names) > 1:
            raise ValueError(f"the tiles have different targets: {', '.join(names)}. Pass target=.")
    return resolve_target(targets[-1] if target is None else target, {})

"""pyjm.Tile, and what every tile call needs to know about one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyjm._arrays.comparable import ComparedByValue
from pyjm._arrays.numpy_operand import NumPyOperand
from pyjm._arrays.packed import split_words
from pyjm._arrays.view import view_of_host
from pyjm._compiler.structs import CxxStruct, Pointer, UInt64
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target, profile_of, resolve_target
from pyjm._hardware.elements import Element, cxx_layout, to_storage
from pyjm._hardware.operation import TileOperation
from pyjm._rules.access import Access
from pyjm._rules.check import padded_stride
from pyjm._rules.judge import judge
from pyjm._rules.verdict import RestrictionError


@dataclass(frozen=True)
class TileType:
    element: Element
    use: str
    shape: tuple[int, int]
    layout: str

    @classmethod
    def plain(cls, element: Element, use: str, shape: tuple[int, int]) -> "TileType":
        """In the layout that the hardware handles best, for calls that name none."""
        packs = use == "b" and element.per_word > 1 and shape[0] % element.per_word == 0
        return cls(element, use, shape, "packed" if packs else "row_major")

    def __str__(self) -> str:
        return f"{self.use} {self.shape[0]}×{self.shape[1]} {self.element.name}"

    @property
    def cxx(self) -> str:
        (rows, cols), layout = self.shape, cxx_layout(self.layout)
        return f"tile_call<{self.element.cxx}, use::{self.use}, {rows}, {cols}, {layout}>"

    def operation(self, kind: str, form: str, target: Target) -> TileOperation:
        memory = "local" if form == "fallback" else "global"
        return TileOperation(
            *(kind, self.element.name, self.use, *self.shape, self.layout, form, memory),
            profile_of(target).sub_group_size,
        )

    def require_in(self, target: Target, checked: bool = False) -> None:
        access = Access(
            profile_of(target), self.element, 0, use=self.use, shape=self.shape, checked=checked
        )
        if missing := [found for found in judge(access).errors if found.rule == "combination"]:
            raise RestrictionError(missing)


class Tile(ComparedByValue, NumPyOperand):
    """The values of a joint_matrix between two calls. `numpy.asarray` gives them."""

    _values: NDArray[Any]
    _type: TileType
    _target: Target

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Tile with pyjm.joint_matrix_load or pyjm.joint_matrix_fill.")

    @classmethod
    def _of(cls, values: NDArray[Any], kind: TileType, target: Target) -> "Tile":
        tile = object.__new__(cls)
        tile._values, tile._target = values, target
        tile._type = TileType.plain(kind.element, kind.use, kind.shape)
        return tile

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


def target_of(tiles: dict[str, object], target: Target | None) -> Target:
    """The target that was asked for, else the one that all the tiles have."""
    targets = {}
    for name, tile in tiles.items():
        if not isinstance(tile, Tile):
            raise TypeError(
                f"{name} must be a pyjm.Tile, not {type(tile).__name__}. Make one with "
                "pyjm.joint_matrix_load or pyjm.joint_matrix_fill, and check the arguments' order."
            )
        targets[repr(tile.target)] = tile.target
    if target is None and len(targets) > 1:
        raise ValueError(f"the tiles have different targets: {', '.join(targets)}. Pass target=.")
    return resolve_target(next(iter(targets.values())) if target is None else target, {})


class CxxTileBuffer(CxxStruct, name="pyjm::kernels::tile_buffer"):
    values: Pointer
    stride: UInt64


class TileBuffer:
    """`tile_buffer` of the kernels: the buffer that carries a tile into a call, or out of it."""

    def __init__(self, kind: TileType, target: Target, values: NDArray[Any] | None = None) -> None:
        rows, cols = to_storage(*kind.shape, kind.layout, kind.element)
        self._kind, self._target = kind, target
        self._stride = padded_stride(kind.element.name, cols)
        self._memory = np.zeros((rows, self._stride), kind.element.dtype)
        stored = self._memory[:, :cols]
        if kind.layout == "packed":
            self._logical = split_words(view_of_host(stored), kind.element.per_word).on_host()
        else:
            self._logical = stored.T if kind.layout == "col_major" else stored
        if values is not None:
            self._logical[...] = np.broadcast_to(values, kind.shape).reshape(self._logical.shape)
        self._buffer = DeviceBuffer(target.queue, self._memory.nbytes)
        self._buffer.write(self._memory)

    def __bytes__(self) -> bytes:
        return bytes(CxxTileBuffer(self._buffer.pointer, self._stride))

    def collect(self) -> Tile:
        self._buffer.read(self._memory)
        values = np.array(self._logical.reshape(self._kind.shape), order="C")
        return Tile._of(values, self._kind, self._target)

"""A tile on its way to a kernel or back. No joint_matrix outlives its kernel."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._compiler.structs import CxxStruct, Pointer, UInt64
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target, shares_host_memory
from pyjm._hardware.elements import to_storage
from pyjm._hardware.vocabulary import Layout
from pyjm._rules.check import padded_stride
from pyjm._tiles.tile import Tile, make_tile, type_of
from pyjm._tiles.tile_type import TileType

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES


class CxxTileBuffer(CxxStruct, name="pyjm::kernels::tile_buffer"):
    values: Pointer
    stride: UInt64


class TileBuffer:
    """Memory that carries a tile's values into a kernel, or out of it.

    A device that can use the host's memory gets no copy, since a copy costs as much as a launch.
    """

    def __init__(
        self, tile_type: TileType, target: Target, values: NDArray[Any] | None = None
    ) -> None:
        self._tile_type, self._target = tile_type, target
        rows, self._stride = _padded_shape(tile_type)
        self._memory, self._pointer = _aligned_zeros(rows, self._stride, tile_type.element.dtype)
        self._logical = _logical_view(self._memory, tile_type)
        if values is not None:
            self._logical[...] = values.reshape(self._logical.shape) if values.ndim else values
        self._device_copy = None
        if not shares_host_memory(target):
            self._device_copy = DeviceBuffer(target.queue, self._memory.nbytes)
            self._device_copy.write(self._memory)
            self._pointer = self._device_copy.pointer

    @classmethod
    def holding(cls, tile: Tile, target: Target) -> "TileBuffer":
        return cls(type_of(tile), target, np.asarray(tile))

    def __bytes__(self) -> bytes:
        return bytes(CxxTileBuffer(self._pointer, self._stride))

    def read(self) -> Tile:
        if self._device_copy is not None:
            self._device_copy.read(self._memory)
        values = np.array(self._logical.reshape(self._tile_type.shape), order="C")
        return make_tile(values, self._tile_type, self._target)


@lru_cache(maxsize=256)
def _padded_shape(tile_type: TileType) -> tuple[int, int]:
    """The stored rows, and a stride that every device accepts."""
    rows, cols = to_storage(*tile_type.shape, tile_type.layout, tile_type.element)
    return rows, padded_stride(tile_type.element.name, cols)


def _aligned_zeros(rows: int, cols: int, dtype: np.dtype[Any]) -> tuple[NDArray[Any], int]:
    """A matrix that starts on a 64-byte line, and its address."""
    memory = np.zeros(rows * cols * dtype.itemsize + _LINE, np.uint8)
    address = memory.ctypes.data
    padding = -address % _LINE
    return np.ndarray((rows, cols), dtype, memory, padding), address + padding


def _logical_view(memory: NDArray[Any], tile_type: TileType) -> NDArray[Any]:
    """The tile's elements in logical order. A packed tile has an axis for the rows of a word."""
    rows, cols = tile_type.shape
    if tile_type.layout == Layout.PACKED:
        per_word = tile_type.element.per_word
        return memory.reshape(len(memory), -1, per_word)[:, :cols].transpose(0, 2, 1)
    return memory[:, :rows].T if tile_type.layout == Layout.COL_MAJOR else memory[:, :cols]

"""A tile on its way to a kernel or back. No joint_matrix outlives its kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arrays.packed import split_words
from pyjm._arrays.view import view_of_host
from pyjm._compiler.structs import CxxStruct, Pointer, UInt64
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target
from pyjm._hardware.elements import to_storage
from pyjm._hardware.vocabulary import Layout
from pyjm._rules.check import padded_stride
from pyjm._tiles.tile import Tile, make_tile, type_of
from pyjm._tiles.tile_type import TileType


class CxxTileBuffer(CxxStruct, name="pyjm::kernels::tile_buffer"):
    values: Pointer
    stride: UInt64


class TileBuffer:
    """Device memory that carries a tile's values into a kernel, or out of it."""

    def __init__(
        self, tile_type: TileType, target: Target, values: NDArray[Any] | None = None
    ) -> None:
        rows, cols = to_storage(*tile_type.shape, tile_type.layout, tile_type.element)
        self._tile_type, self._target = tile_type, target
        self._stride = padded_stride(tile_type.element.name, cols)
        self._memory = np.zeros((rows, self._stride), tile_type.element.dtype)
        stored = self._memory[:, :cols]
        if tile_type.layout == Layout.PACKED:
            self._logical = split_words(view_of_host(stored), tile_type.element.per_word).on_host()
        else:
            self._logical = stored.T if tile_type.layout == Layout.COL_MAJOR else stored
        if values is not None:
            self._logical[...] = np.broadcast_to(values, tile_type.shape).reshape(
                self._logical.shape
            )
        self._buffer = DeviceBuffer(target.queue, self._memory.nbytes)
        self._buffer.write(self._memory)

    @classmethod
    def holding(cls, tile: Tile, target: Target) -> "TileBuffer":
        return cls(type_of(tile), target, np.asarray(tile))

    def __bytes__(self) -> bytes:
        return bytes(CxxTileBuffer(self._buffer.pointer, self._stride))

    def read(self) -> Tile:
        self._buffer.read(self._memory)
        values = np.array(self._logical.reshape(self._tile_type.shape), order="C")
        return make_tile(values, self._tile_type, self._target)

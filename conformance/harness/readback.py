"""Bringing a tile's contents back to the host: the host's side of suite/tiles.hpp.

A 32-bit accumulator is simply stored. Any other tile goes through a mad first: an A or a B is
multiplied by slices of an identity matrix, and a 16-bit accumulator is added to a product of zeros.
Hardware often cannot store those tiles, and a store could undo the very fault that a load has.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from pyjm.testing import Device

from ..oracle.elements import Array
from ..oracle.layouts import Tile
from ..oracle.products import Product
from .cxx import Call, call_on, mad_of, tile_type
from .memory import AlignedTiles


@dataclass(frozen=True)
class Readback:
    """How one tile is read back."""

    tile: Tile
    product: Product | None  # the mad that it goes through, if any

    @property
    def result_tile(self) -> Tile:
        return self.product.tile("d") if self.product else replace(self.tile, layout="row_major")

    @property
    def identity_tile(self) -> Tile | None:
        """The other factor of an A or a B."""
        if self.product is None or self.tile.use == "accumulator":
            return None
        return self.product.tile("b" if self.tile.use == "a" else "a")

    @property
    def cxx(self) -> str:
        if self.product is None:
            return f"suite::read_by_store<{tile_type(self.result_tile)}>"
        types = ", ".join(tile_type(self.product.tile(operand)) for operand in "abd")
        return f"suite::read_by_mad<pyjm::use::{self.tile.use}, {types}>"

    @property
    def calls(self) -> list[Call]:
        store = call_on("store", self.result_tile)
        if self.product is None:
            return [store]
        if self.identity_tile is None:
            inputs = [call_on("fill", self.product.tile(operand)) for operand in "ab"]
        else:
            inputs = [call_on("load", self.identity_tile), call_on("fill", self.result_tile)]
        return [*inputs, mad_of(self.product), store]


class ReadbackMemory:
    """What a readback works in. `buffers` are the kernel's arguments `identity` and `results`."""

    def __init__(self, device: Device, readback: Readback) -> None:
        self._tile = readback.tile
        self._k_axis = 1 if self._tile.use == "a" else 0
        if (identity_tile := readback.identity_tile) is None:
            self._results = AlignedTiles(device, readback.result_tile)
            self.buffers = [self._results.buffer] * 2  # the first is not used
            return
        # One mad shows only as much of K as a result has columns, or rows.
        depth, depth_of_a_pass = self._tile.shape[self._k_axis], identity_tile.shape[self._k_axis]
        passes = ceil(depth / depth_of_a_pass)
        slices = np.eye(passes * depth_of_a_pass, depth).reshape(passes, depth_of_a_pass, depth)
        if self._tile.use == "a":
            slices = slices.transpose(0, 2, 1)
        identity = AlignedTiles(device, identity_tile, identity_tile.element.cast(slices), passes)
        self._results = AlignedTiles(device, readback.result_tile, count=passes)
        self.buffers = [identity.buffer, self._results.buffer]

    def read_tile(self) -> Array:
        joined = np.concatenate(self._results.read(), axis=self._k_axis)
        return joined[: self._tile.rows, : self._tile.cols]

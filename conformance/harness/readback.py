"""The host's side of the witnesses in suite/tiles.hpp, which bring a tile's contents back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyjm._arithmetic import divide_up
from pyjm._hardware.operation import Operation

from ..oracle.elements import Array
from ..oracle.layouts import Tile
from ..sweeps.sweep import Product, Sweep
from .cxx import kind, mad_call, tile_call
from .memory import PlainArea


@dataclass(frozen=True)
class Witness:
    tile: Tile
    carrier: Product | None  # none if the tile is stored as it is

    @classmethod
    def of(cls, sweep: Sweep, tile: Tile) -> "Witness":
        if tile.use == "accumulator" and tile.element.size == 4:
            return cls(tile, None)
        return cls(tile, sweep.carrier(tile))

    @property
    def result(self) -> Tile:
        return self.carrier.tile("d") if self.carrier else replace(self.tile, layout="row_major")

    @property
    def selector(self) -> Tile | None:
        if self.carrier is None or self.tile.use == "accumulator":
            return None
        return self.carrier.tile("b" if self.tile.use == "a" else "a")

    @property
    def cxx(self) -> str:
        if self.carrier is None:
            return f"suite::stored<{kind(self.result)}>"
        kinds = ", ".join(kind(self.carrier.tile(operand)) for operand in "abd")
        return f"suite::multiplied<pyjm::use::{self.tile.use}, {kinds}>"

    def operations(self, size: int) -> list[Operation]:
        calls: list[Operation] = []
        if self.carrier is not None:
            if self.selector is None:
                calls += [tile_call("fill", self.carrier.tile(each), size) for each in "ab"]
            else:
                calls += [
                    tile_call("load", self.selector, size),
                    tile_call("fill", self.result, size),
                ]
            calls.append(mad_call(self.carrier, size))
        return [*calls, tile_call("store", self.result, size)]


class Observation:
    """The memory that a witness works in. `pointers` are its selectors and its results."""

    def __init__(self, queue: Any, witness: Witness) -> None:
        self._tile = witness.tile
        self._axis = 1 if witness.tile.use == "a" else 0  # of K, in the tile
        selector, passes = witness.selector, 1
        if selector is not None:
            depth, step = self._tile.shape[self._axis], selector.shape[self._axis]
            passes = divide_up(depth, step)
            slices = np.eye(passes * step, depth).reshape(passes, step, depth)
            slices = slices.transpose(0, 2, 1) if self._axis else slices
            self._selectors = PlainArea(queue, selector, passes)
            self._selectors.write(selector.element.cast(slices))
        self._results = PlainArea(queue, witness.result, passes).write()
        unused = self._results
        self.pointers = [(self._selectors if selector else unused).pointer, self._results.pointer]

    def read(self) -> Array:
        joined = np.concatenate(self._results.read(), axis=self._axis)
        return joined[: self._tile.rows, : self._tile.cols]

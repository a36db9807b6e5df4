"""Where each element of a tile lies in memory."""

from dataclasses import dataclass

import numpy as np

from .elements import Array, Element

LAYOUTS = ("row_major", "col_major", "packed")


def layouts_of(use: str, element: Element) -> tuple[str, ...]:
    """The layouts that such a tile can have. The first is the one that hardware uses itself."""
    packed = ("packed",) if use == "b" and element.per_word > 1 else ()
    return (*packed, "row_major", "col_major")


@dataclass(frozen=True)
class Tile:
    use: str  # a, b, accumulator
    element: Element
    rows: int
    cols: int
    layout: str = "row_major"

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def stored_shape(self) -> tuple[int, int]:
        if self.layout == "col_major":
            return self.cols, self.rows
        if self.layout == "packed":
            return self.rows // self.element.per_word, self.cols * self.element.per_word
        return self.shape

    def stored_positions(self) -> tuple[Array, Array]:
        """The storage row and the storage column of each logical element."""
        row, col = np.indices(self.shape, dtype=np.int64)
        if self.layout == "col_major":
            return col, row
        if self.layout == "packed":
            word, within = np.divmod(row, self.element.per_word)
            return word, col * self.element.per_word + within
        return row, col


@dataclass(frozen=True)
class Placement:
    """The arguments of a load or a store, in elements and storage coordinates."""

    stride: int
    row_index: int = 0
    col_index: int = 0
    misalignment: int = 0  # of the pointer argument, in bytes past a multiple of 64
    extent: tuple[int, int] | None = None  # height and width, in the checked forms

    def offsets(self, tile: Tile) -> Array:
        """The distance of each logical element from the pointer argument."""
        row, col = tile.stored_positions()
        offsets: Array = (self.row_index + row) * self.stride + self.col_index + col
        return offsets

    def inside(self, tile: Tile) -> Array:
        """Which logical elements the call reads or writes."""
        if self.extent is None:
            return np.ones(tile.shape, dtype=bool)
        row, col = tile.stored_positions()
        return (self.row_index + row < self.extent[0]) & (self.col_index + col < self.extent[1])

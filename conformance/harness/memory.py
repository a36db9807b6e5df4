"""Device memory that holds tiles."""

from typing import Any

import numpy as np

from pyjm.testing import Device, Mismatch

from ..oracle.elements import Array
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from .compare import bits_of
from .cxx import ALIGNED_PITCH_BYTES, placement_argument

# Of a longer buffer, only the tile's rows and their surroundings are written and read back.
_MOST_BYTES_WATCHED_WHOLE = 1 << 17
_FILLER_BYTE = 0x7B  # repeated, it is a huge number in every type but the 8-bit ones


class GuardedMatrix:
    """A tile's place in a matrix, with guard cells above, below, beside and between its rows.

    The tile's cells get `values`, if there are any. All other cells get `guard`, and so do those of
    the tile that lie outside a checked access's height and width. `margin` adds that many more
    before and after the matrix.
    """

    def __init__(
        self,
        device: Device,
        tile: Tile,
        at: Placement,
        guard: Any,
        values: Array | None = None,
        *,
        margin: int = 0,
    ) -> None:
        self.tile, self.at, self.guard = tile, at, guard
        self.inside = at.inside(tile)  # the elements of the tile that the call may touch
        element, (rows, cols) = tile.element, tile.stored_shape
        line = LINE_BYTES // element.size
        # Where the call's pointer points: after a row and a line of guard cells.
        before = round_up(element, margin + at.stride, LINE_BYTES) + line
        self.start = before + at.misalignment // element.size
        self._corner = self.start + at.row_index * at.stride + at.col_index
        self.size = self._corner + rows * at.stride + cols + line + margin

        # The host's copy has the watched stretches of the buffer, one in each row.
        self._stretch_starts, length = self._watched_stretches()
        self._written = np.full((len(self._stretch_starts), length), guard, element.dtype)
        offsets = self.start + at.offsets(tile)
        stretch = np.searchsorted(self._stretch_starts, offsets, side="right") - 1
        self._tile_cells = stretch * length + offsets - self._stretch_starts[stretch]
        if values is not None:
            self._written.reshape(-1)[self._tile_cells[self.inside]] = values[self.inside]
        if length == self.size:
            self.buffer = device.upload(self._written[0])
        else:
            self.buffer = device.empty(self.size, element.dtype)
            for start, cells in zip(self._stretch_starts, self._written, strict=True):
                self.buffer.write(cells, start)

    @property
    def nbytes(self) -> int:
        return self.size * self.tile.element.size

    @property
    def placement(self) -> np.void:
        """The kernel's argument that says where in `buffer` the tile is."""
        return placement_argument(self.at, self.start, self.size)

    def _watched_stretches(self) -> tuple[Array, int]:
        """Where each stretch starts, and the length that they all have."""
        if self.nbytes <= _MOST_BYTES_WATCHED_WHOLE:
            return np.array([0]), self.size
        rows, cols = self.tile.stored_shape
        line = LINE_BYTES // self.tile.element.size
        first, length = self._corner - self.at.stride - line, cols + 2 * line
        if self.at.stride <= length:
            return np.array([first]), self.size - first
        return first + self.at.stride * np.arange(rows + 2), length

    def read_tile(self) -> Array:
        """The tile's cells. Raises Mismatch if any guard cell has changed."""
        found, changed = self._read()
        if changed.size:
            raise self._stray_writes(changed, found)
        values: Array = found[self._tile_cells]
        return values

    def inspect(self) -> tuple[Array, Array]:
        """The tile's cells, and how many elements past its corner each changed guard cell is."""
        found, changed = self._read()
        return found[self._tile_cells], self._from_corner(changed)

    def _read(self) -> tuple[Array, Array]:
        """All the watched cells, and the indices of the guard cells among them that changed."""
        length = self._written.shape[1]
        found = np.concatenate([self.buffer.read(start, length) for start in self._stretch_starts])
        is_changed = bits_of(found) != bits_of(self._written.reshape(-1))
        is_changed[self._tile_cells[self.inside]] = False
        return found, np.flatnonzero(is_changed)

    def _from_corner(self, watched: Array) -> Array:
        stretch, within = np.divmod(watched, self._written.shape[1])
        distances: Array = self._stretch_starts[stretch] + within - self._corner
        return distances

    def _stray_writes(self, changed: Array, found: Array) -> Mismatch:
        from_corner = self._from_corner(changed)
        rows, cols = self.tile.stored_shape
        # A cell between two rows is counted with the nearer one.
        half_gap = max(self.at.stride - cols, 0) // 2
        row, col = np.divmod(from_corner + half_gap, self.at.stride)
        col -= half_gap
        cell_map = np.full((rows + 2, cols + 2), ".")
        cell_map[np.clip(row, -1, rows) + 1, np.clip(col, -1, cols) + 1] = "X"
        return Mismatch(
            f"{len(changed)} guard cells were written; the first, at storage row {row[0]} and "
            f"column {col[0]} from the tile's corner, went from {self._written.flat[changed[0]]} "
            f"to {found[changed[0]]}. The map is of storage, with a border of one cell. {self.at}",
            tuple("".join(line) for line in cell_map),
        )


class AlignedTiles:
    """Tiles one below another, for the loads and stores that are not under test.

    They lie where `suite::tile_type::aligned_tile` looks for them.
    """

    def __init__(
        self, device: Device, tile: Tile, values: Array | None = None, count: int = 1
    ) -> None:
        stride = ALIGNED_PITCH_BYTES // tile.element.size
        step = stride * (tile.cols if tile.layout == "col_major" else tile.rows)
        self._cells = Placement(stride).offsets(tile) + step * np.arange(count)[:, None, None]
        memory = np.empty(count * step, tile.element.dtype)
        memory.view(np.uint8)[:] = _FILLER_BYTE
        if values is not None:
            memory[self._cells] = values
        self.buffer = device.upload(memory)

    def read(self) -> Array:
        """Indexed by tile, row and column."""
        values: Array = self.buffer.read()[self._cells]
        return values

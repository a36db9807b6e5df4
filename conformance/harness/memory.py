"""Device memory that holds a tile among guard cells."""

from typing import Any

import numpy as np

from pyjm._devices.memory import DeviceBuffer

from ..case import Mismatch, Unsupported
from ..oracle.elements import Array
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from .compare import bits_of, draw_map

PLAIN_PITCH_BYTES = 256  # as in suite/tiles.hpp

# Of a longer buffer, only the tile's rows and their surroundings are written and read back.
WATCHED_WHOLE_BYTES = 1 << 17


def span(tile: Tile, at: Placement) -> tuple[int, int]:
    """Where the pointer argument points in its buffer, and the buffer's size, in elements."""
    line = LINE_BYTES // tile.element.size
    start = round_up(tile.element, at.stride, LINE_BYTES) + line
    start += at.misalignment // tile.element.size
    rows, cols = tile.stored_shape
    return start, start + (at.row_index + rows) * at.stride + at.col_index + cols + line


def allocate(queue: Any, nbytes: int) -> DeviceBuffer:
    # Asking the device costs more than a small allocation does.
    if nbytes > WATCHED_WHOLE_BYTES and nbytes > (limit := queue.sycl_device.max_mem_alloc_size):
        raise Unsupported(f"the case needs {nbytes} bytes at once; the device allows {limit}")
    return DeviceBuffer(queue, nbytes)


def upload(queue: Any, values: Array) -> DeviceBuffer:
    buffer = allocate(queue, values.nbytes)
    buffer.write(np.ascontiguousarray(values).reshape(-1).view(np.uint8))
    return buffer


def download(buffer: DeviceBuffer, like: Array) -> Array:
    values = np.empty(like.shape, like.dtype)
    buffer.read(values.reshape(-1).view(np.uint8))
    return values


class GuardedTile:
    """A tile's place in a buffer, with guard cells above, below, beside and between its rows."""

    def __init__(self, queue: Any, tile: Tile, at: Placement) -> None:
        self.tile, self.at = tile, at
        self.start, self.size = span(tile, at)
        self._buffer = allocate(queue, self.size * tile.element.size)
        self.pointer: int = self._buffer.pointer
        self._corner = self.start + at.row_index * at.stride + at.col_index
        self._run_starts, self._run_length = self._watched_runs()
        self._cells = self._watched_index(self.start + at.offsets(tile))
        self._image = np.empty(len(self._run_starts) * self._run_length, tile.element.dtype)

    def _watched_runs(self) -> tuple[Array, int]:
        rows, cols = self.tile.stored_shape
        line = LINE_BYTES // self.tile.element.size
        first, length = self._corner - self.at.stride - line, cols + 2 * line
        if self.size * self.tile.element.size <= WATCHED_WHOLE_BYTES:
            return np.array([0]), self.size
        if self.at.stride <= length:
            return np.array([first]), self.size - first
        return first + self.at.stride * np.arange(rows + 2), length

    def _watched_index(self, offsets: Array) -> Array:
        run = np.searchsorted(self._run_starts, offsets, side="right") - 1
        index: Array = run * self._run_length + offsets - self._run_starts[run]
        return index

    def _runs(self, image: Array) -> list[tuple[Array, int]]:
        runs = image.view(np.uint8).reshape(len(self._run_starts), -1)
        return list(zip(runs, (self._run_starts * self.tile.element.size).tolist(), strict=True))

    def write(self, guard: Any, values: Array | None = None) -> None:
        """Every watched cell gets `guard`, but those of the tile that the call may touch."""
        self._image[:] = guard
        if values is not None:
            inside = self.at.inside(self.tile)
            self._image[self._cells[inside]] = values[inside]
        for run, offset in self._runs(self._image):
            self._buffer.write(run, offset)

    def read(self) -> Array:
        """The tile's cells. A change to any other cell is a mismatch."""
        image = np.empty_like(self._image)
        for run, offset in self._runs(image):
            self._buffer.read(run, offset)
        changed = bits_of(image) != bits_of(self._image)
        changed[self._cells[self.at.inside(self.tile)]] = False
        if changed.any():
            raise self._stray_writes(np.flatnonzero(changed), image)
        values: Array = image[self._cells]
        return values

    def _stray_writes(self, changed: Array, image: Array) -> Mismatch:
        run, within = np.divmod(changed, self._run_length)
        rows, cols = self.tile.stored_shape
        # A cell between two rows is counted with the nearer one.
        slack = max(self.at.stride - cols, 0) // 2
        row, col = np.divmod(self._run_starts[run] + within - self._corner + slack, self.at.stride)
        col -= slack
        wrong = np.zeros((rows + 2, cols + 2), dtype=bool)
        wrong[np.clip(row, -1, rows) + 1, np.clip(col, -1, cols) + 1] = True
        return Mismatch(
            f"{len(changed)} guard cells were written; the first, at storage row {row[0]} and "
            f"column {col[0]} from the tile's corner, went from {self._image[changed[0]]} to "
            f"{image[changed[0]]}. The map is of storage, with a border of one cell. {self.at}",
            draw_map(wrong),
        )


class PlainArea:
    """Tiles one below another, where `suite::kind::plain` looks for them."""

    def __init__(self, queue: Any, tile: Tile, count: int = 1) -> None:
        stride = PLAIN_PITCH_BYTES // tile.element.size
        step = stride * (tile.cols if tile.layout == "col_major" else tile.rows)
        self._cells = Placement(stride).offsets(tile) + step * np.arange(count)[:, None, None]
        self._image = np.empty(count * step, tile.element.dtype)
        self._buffer = allocate(queue, self._image.nbytes)
        self.pointer: int = self._buffer.pointer

    def write(self, values: Array | None = None) -> "PlainArea":
        """All other cells get a pattern that is a huge number in every type but the 8-bit ones."""
        self._image.view(np.uint8)[:] = 0x7B
        if values is not None:
            self._image[self._cells] = values
        self._buffer.write(self._image.view(np.uint8))
        return self

    def read(self) -> Array:
        values: Array = download(self._buffer, self._image)[self._cells]
        return values

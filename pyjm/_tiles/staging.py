"""The memory of one tile access, as the device sees it."""

import math

from pyjm import _cxx_rules
from pyjm._arrays.address import CxxMatrixView, CxxWindow
from pyjm._arrays.surface import Surface
from pyjm._arrays.transfer import download_span, upload
from pyjm._arrays.view import is_addressable
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target, shares_host_memory
from pyjm._oneapi.libraries import sycl
from pyjm._rules.access import Access

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES


class TileMemory:
    """An array that is used where it is. The subclasses stage a host array on the device."""

    def __init__(self, surface: Surface, access: Access, target: Target) -> None:
        assert access.stored_shape is not None
        self.surface, self.queue = surface, target.queue
        self.row, self.col = access.row_index or 0, access.col_index or 0
        rows, cols = access.stored_shape
        self.height = access.height or self.row + rows
        self.width = access.width or self.col + cols
        # The part of the tile that lies inside the matrix.
        self.rows = max(min(rows, self.height - self.row), 0)
        self.cols = max(min(cols, self.width - self.col), 0)
        self.pointer = surface.view.pointer
        # A stride that no two touched rows are apart by need not fit in 64 bits.
        stride = min(access.stride, 1 << 56)
        self.strides = (stride, surface.view.strides[-1])
        self.stage(access)

    def stage(self, access: Access) -> None:
        """Allocates the device's copy, and makes the pointer and the window refer to it."""

    def copy_to_device(self) -> None:
        """Comes before a load."""

    def copy_to_host(self) -> None:
        """Follows a store."""

    @property
    def arguments(self) -> tuple[CxxMatrixView, CxxWindow]:
        return (
            CxxMatrixView(self.pointer, *self.strides),
            CxxWindow(self.height, self.width, self.row, self.col),
        )


class StagedRows(TileMemory):
    """The touched rows of a host array, with its stride and its address modulo 64."""

    def stage(self, access: Access) -> None:
        size = access.element.size
        if not (self.rows and self.cols):
            # The tile lies outside the matrix, so any window that it misses will do.
            self.rows = self.cols = 0
            self.row, self.col, self.height, self.width = 0, _LINE, 1, min(self.width, _LINE)
        self._pitch = self.strides[0] * size
        self._row_bytes = self.cols * size
        self._host_start = self.pointer + self.row * self._pitch + self.col * size
        if self.rows:
            self._drop_leading_memory(access)
        line_offset = access.address % _LINE // size * size
        start = line_offset + self.row * self._pitch + self.col * size
        end = start + max(self.rows - 1, 0) * self._pitch + self._row_bytes
        self._buffer = DeviceBuffer(self.queue, end)
        self.pointer = self._buffer.pointer + line_offset
        self._device_start = self._buffer.pointer + start

    def _drop_leading_memory(self, access: Access) -> None:
        """Drops what precedes the tile, in steps that change no alignment."""
        period = math.lcm(_LINE // math.gcd(self._pitch, _LINE), access.element.per_word)
        rows = self.row // period * period
        cols = max(self.col // _LINE - 1, 0) * _LINE  # one line stays, so the surface stays wide
        self.row, self.height = self.row - rows, self.height - rows
        self.col, self.width = self.col - cols, self.width - cols

    def copy_to_device(self) -> None:
        sycl.copy(
            self.queue,
            self._device_start,
            self._host_start,
            self._row_bytes,
            self.rows,
            self._pitch,
        )

    def copy_to_host(self) -> None:
        sycl.copy(
            self.queue,
            self._host_start,
            self._device_start,
            self._row_bytes,
            self.rows,
            self._pitch,
        )


class StagedCells(TileMemory):
    """The touched cells of a host array that has no contiguous rows. Only a fallback gets here."""

    def stage(self, access: Access) -> None:
        assert self.surface.host is not None
        self._cells = self.surface.host[self.row :, self.col :][: self.rows, : self.cols]
        self._copy = upload(self._cells, self.queue)
        self.pointer = self._copy.pointer
        self.strides = (self._copy.strides[0], self._copy.strides[1])
        self.row, self.col, self.height, self.width = 0, 0, self.rows, self.cols

    def copy_to_host(self) -> None:
        self._cells[...] = download_span(self._copy)


def memory_for(surface: Surface, access: Access, target: Target) -> TileMemory:
    if surface.host is None or (shares_host_memory(target) and is_addressable(surface.host)):
        return TileMemory(surface, access, target)
    has_rows = surface.unit_stride_error() is None and access.stride >= 0
    return (StagedRows if has_rows else StagedCells)(surface, access, target)

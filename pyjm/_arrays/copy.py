"""Copying between views with any strides, on the device."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arithmetic import divide_up
from pyjm._arrays.address import CxxBatchedView
from pyjm._arrays.batches import BatchAxis, BatchedView, batch_matrices, leading_axis, merge_axes
from pyjm._arrays.transfer import allocate, device_accessible, download_span
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._compiler.source import Source
from pyjm._compiler.structs import CxxStruct, Int64
from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target, resolve_target

_WORK_GROUP_SIZE = 16
_PIECE_COLS = 2048
_MOST_WORK_GROUPS = 1 << 20


class _CopyExtent(CxxStruct, name="pyjm::kernels::copy_extent"):
    outer_count: Int64
    inner_count: Int64
    rows: Int64
    cols: Int64
    piece_cols: Int64


@cache
def copy_source() -> Source:
    body = "\n".join(
        f"PYJM_KERNEL(1) copy_{bits}(pyjm::batched_view<std::uint{bits}_t> dest, "
        f"pyjm::batched_view<const std::uint{bits}_t> source, pyjm::kernels::copy_extent size) "
        "{ pyjm::kernels::copy(dest, source, size); }"
        for bits in (8, 16, 32, 64)
    )
    checks = CxxBatchedView.static_asserts("std::uint8_t") + _CopyExtent.static_asserts()
    return PORTABLE.source(checks + body, arch="pvc", includes=["arrays/copy.hpp"])


def copy(dest: View, source: View, target: Target) -> None:
    """`dest` must be accessible to the device, and must not overlap `source`."""
    if dest.size == 0:
        return
    source = device_accessible(source, target)
    views = _as_matrices(dest, source)
    outer, inner, batched = batch_matrices(views, target)
    _launch_copy(batched, (outer, inner, *views[0].shape[-2:]), target)


def scatter_rows(dest: View, starts: NDArray[np.int64], source: View, target: Target) -> None:
    """Copies row `r` of each matrix in `source` to `starts[r]` elements into `dest`'s matrix.

    Both have the same leading axes. Of `dest`'s last two axes, only the column stride counts.
    """
    if source.size == 0:
        return
    views = merge_axes([dest, device_accessible(source, target)], kept=2)
    table = device_accessible(view_of_host(starts), target)
    row_axes = BatchAxis(1, table), BatchAxis(views[1].strides[-2])
    batched = [
        BatchedView(view, leading_axis(view, 2, target), rows)
        for view, rows in zip(views, row_axes, strict=True)
    ]
    *leading, rows, cols = source.shape
    _launch_copy(batched, (math.prod(leading), rows, 1, cols), target)


def _launch_copy(batched: list[BatchedView], shape: Shape, target: Target) -> None:
    """`batched` is the destination and the source."""
    outer, inner, rows, cols = shape
    bits = 8 * batched[0].view.dtype.itemsize
    work_groups = min(outer * inner * rows * divide_up(cols, _PIECE_COLS), _MOST_WORK_GROUPS)
    extent = _CopyExtent(outer, inner, rows, cols, _PIECE_COLS)
    arguments = [*(view.as_struct() for view in batched), extent]
    load_kernel(copy_source(), f"copy_{bits}", target.queue).launch(
        target.queue,
        [work_groups * _WORK_GROUP_SIZE],
        [_WORK_GROUP_SIZE],
        [bytes(argument) for argument in arguments],
    )


def _as_matrices(dest: View, source: View) -> list[View]:
    """Both with at least two axes, ordered so that neighbouring work-items write neighbours."""
    order = sorted(range(dest.ndim), key=lambda axis: -abs(dest.strides[axis]))
    views = merge_axes([dest.transposed(order), source.transposed(order)])
    while views[0].ndim < 2:
        views = [view.with_new_axis(0) for view in views]
    *leading, row_axis, col_axis = range(views[0].ndim)
    rows, cols = views[0].shape[-2:]
    if cols < min(_WORK_GROUP_SIZE, rows):  # too short to keep a work-group busy, as a word is
        views = [view.transposed([*leading, col_axis, row_axis]) for view in views]
    return views


def dense_copy(view: View) -> View:
    """Of a device array, on its own queue."""
    dense = allocate(view.shape, view.dtype, view.queue)
    copy(dense, view, resolve_target(None, {"the array": view.queue}))
    return dense


def download(view: View) -> NDArray[Any]:
    """The values on the host, in C order."""
    wanted = view.size * view.dtype.itemsize
    is_mostly_gaps = len(view.byte_range()) > 2 * wanted + (1 << 16)
    if view.queue is not None and is_mostly_gaps:
        view = dense_copy(view)
    return np.asarray(download_span(view), order="C")

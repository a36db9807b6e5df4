"""What every route shares: a product as the kernels take it, and the launch itself."""

import math
from typing import NamedTuple

from pyjm._arithmetic import divide_up
from pyjm._arrays.address import CxxBatchedView
from pyjm._arrays.batches import BatchAxis, BatchedView, batch_matrices, leading_axis, merge_axes
from pyjm._arrays.transfer import device_accessible
from pyjm._arrays.view import View
from pyjm._compiler.source import Source
from pyjm._compiler.structs import AnyScalar, CxxStruct, Int64, Pointer
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul.product import Product

_ABSENT = CxxBatchedView()


class CxxProduct(CxxStruct, name="pyjm::kernels::product"):
    a: CxxBatchedView
    b: CxxBatchedView
    scales: CxxBatchedView
    bias: CxxBatchedView
    mask: CxxBatchedView
    out: CxxBatchedView
    row_offsets: Pointer
    col_offsets: Pointer
    depth_offsets: Pointer
    outer_count: Int64
    inner_count: Int64
    rows: Int64
    cols: Int64
    depth: Int64
    block_rows: Int64
    block_cols: Int64
    b_is_packed: Int64
    scale: AnyScalar
    mask_value: AnyScalar


class ProductSize(NamedTuple):
    outer: int  # the lengths of the two batch axes
    inner: int
    rows: int  # of all sequences together, if they are ragged
    cols: int
    depth: int  # the longest, if it is ragged
    is_ragged: bool

    def block_count(self, block_rows: int, block_cols: int) -> int:
        """As `block_count` of matmul/problem.hpp counts them."""
        if self.is_ragged:
            slots = self.rows // block_rows + self.inner
        else:
            slots = self.inner * divide_up(self.rows, block_rows)
        return self.outer * slots * divide_up(self.cols, block_cols)


class Batch:
    """A product in memory that the device can read, with its leading axes reduced to two.

    It keeps that memory alive, so hold it until the launch has ended.
    """

    def __init__(self, product: Product, target: Target) -> None:
        wanted = product.arrays
        views = [device_accessible(view, target) for view in wanted if view is not None]
        if product.row_offsets is None:
            outer, inner, batched = batch_matrices(views, target)
        else:
            outer, inner = math.prod(product.out.shape[:-2]), product.row_offsets.size - 1
            product = _with_accessible_offsets(product, target)
            batched = _batch_ragged(product, views, target)
        self._product = product
        found = iter(batched)
        self._views = [None if view is None else next(found) for view in wanted]
        rows, cols = product.out.shape[-2:]
        is_ragged = product.row_offsets is not None
        self.size = ProductSize(outer, inner, rows, cols, product.depth, is_ragged)

    @property
    def tables(self) -> tuple[View, ...]:
        """The tables of offsets that the kernel's argument points to."""
        axes = [axis for view in self._views if view for axis in (view.outer, view.inner)]
        return tuple(axis.offsets for axis in axes if axis.offsets is not None)

    def kernel_argument(self, block_rows: int, block_cols: int) -> bytes:
        product, size = self._product, self.size
        a, b, scales, bias, mask, out = (
            _ABSENT if view is None else view.as_struct() for view in self._views
        )
        argument = CxxProduct(
            a=a,
            b=b,
            scales=scales,
            bias=bias,
            mask=mask,
            out=out,
            row_offsets=0 if product.row_offsets is None else product.row_offsets.pointer,
            col_offsets=0 if product.col_offsets is None else product.col_offsets.pointer,
            depth_offsets=0 if product.depth_offsets is None else product.depth_offsets.pointer,
            outer_count=size.outer,
            inner_count=size.inner,
            rows=size.rows,
            cols=size.cols,
            depth=size.depth,
            block_rows=block_rows,
            block_cols=block_cols,
            b_is_packed=product.b_is_packed,
            scale=product.scale,
            mask_value=product.mask_value,
        )
        return bytes(argument)


def _with_accessible_offsets(product: Product, target: Target) -> Product:
    tables = product.row_offsets, product.col_offsets, product.depth_offsets
    rows, cols, depths = (table and device_accessible(table, target) for table in tables)
    return product._replace(row_offsets=rows, col_offsets=cols, depth_offsets=depths)


def _batch_ragged(product: Product, views: list[View], target: Target) -> list[BatchedView]:
    inner_axes = [BatchAxis(view.strides[-2], product.row_offsets) for view in views]
    b = views[1]
    per_word = ELEMENTS[product.types.b].per_word
    if product.col_offsets is not None:
        step = per_word if product.b_is_packed else b.strides[-1]
        inner_axes[1] = BatchAxis(step, product.col_offsets)
    elif product.depth_offsets is not None:
        # Only `packed_by_sequence` makes such a B packed, and its sequences start at whole words.
        step = b.strides[-2] // per_word if product.b_is_packed else b.strides[-2]
        inner_axes[1] = BatchAxis(step, product.depth_offsets)
    else:
        inner_axes[1] = BatchAxis(b.strides[-3])
        views[1] = b.transposed([*range(b.ndim - 3), -2, -1])
    return [
        BatchedView(view, leading_axis(view, 2, target), inner)
        for view, inner in zip(merge_axes(views, kept=2), inner_axes, strict=True)
    ]


def launch_matmul(
    source: Source, target: Target, groups: int, items: int, arguments: list[bytes]
) -> None:
    """Runs `groups` work-groups of `items` work-items, and waits for them."""
    kernel = load_kernel(source, "matmul", target.queue)
    kernel.launch(target.queue, [groups * items], [items], arguments)

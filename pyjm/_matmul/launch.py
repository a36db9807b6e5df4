"""What every route shares: a product as the kernels take it, and the launch itself."""

import math
import struct
from typing import NamedTuple

from pyjm._arithmetic import divide_up
from pyjm._arrays.batches import (
    ABSENT,
    BatchAxis,
    BatchedView,
    batch_matrices,
    leading_axis,
    merge_axes,
)
from pyjm._arrays.transfer import within_reach
from pyjm._arrays.view import View
from pyjm._compiler.source import Source
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul.product import Product


class ProductSize(NamedTuple):
    outer: int  # the lengths of the two batch axes
    inner: int
    rows: int  # of all sequences together, if they are ragged
    cols: int
    depth: int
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
        self._product = product
        wanted = (product.a, product.b, product.bias, product.mask, product.out)
        views = [within_reach(view, target) for view in wanted if view is not None]
        if product.row_offsets is None:
            outer, inner, batched = batch_matrices(views, target)
        else:
            outer, inner = math.prod(product.out.shape[:-2]), product.row_offsets.size - 1
            batched = _batch_ragged(product, views, target)
        found = iter(batched)
        self._views = [None if view is None else next(found) for view in wanted]
        rows, cols = product.out.shape[-2:]
        is_ragged = product.row_offsets is not None
        self.size = ProductSize(outer, inner, rows, cols, product.a.shape[-1], is_ragged)

    def kernel_argument(self, block_rows: int, block_cols: int) -> bytes:
        """`product` of matmul/problem.hpp."""
        product = self._product
        tables = [
            0 if table is None else table.pointer
            for table in (product.row_offsets, product.col_offsets)
        ]
        numbers = struct.pack(
            "2Q8q", *tables, *self.size[:5], block_rows, block_cols, product.b_is_packed
        )
        views = [ABSENT if view is None else bytes(view) for view in self._views]
        return b"".join([*views, numbers, product.scalars])


def _batch_ragged(product: Product, views: list[View], target: Target) -> list[BatchedView]:
    inner_axes = [BatchAxis(view.strides[-2], product.row_offsets) for view in views]
    b = views[1]
    if product.col_offsets is None:
        inner_axes[1] = BatchAxis(b.strides[-3])
        views[1] = b.transposed([*range(b.ndim - 3), -2, -1])
    else:
        step = ELEMENTS[product.types.b].per_word if product.b_is_packed else b.strides[-1]
        inner_axes[1] = BatchAxis(step, product.col_offsets)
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

"""Running a batch of products: the choice of tuning, the blocks, and the kernel's arguments."""

import math
import struct
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyjm._arithmetic import divide_up, round_up
from pyjm._arrays.batches import (
    ABSENT,
    BatchAxis,
    BatchedView,
    batch_matrices,
    leading_axis,
    merge_axes,
)
from pyjm._arrays.transfer import within_reach, workspace
from pyjm._arrays.view import View, view_of_host
from pyjm._compiler.source import Source
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul import surfaces
from pyjm._matmul.product import Product
from pyjm._matmul.tuning import (
    CACHE_LINE,
    CHUNK_DEPTH,
    Tuning,
    engine_tuning,
    matmul_source,
    portable_tuning,
)

_MOST_BLOCK_ROWS = 1024
_MOST_STAGED_B = 1 << 16  # elements: as floats, half of a small L2 cache
_MOST_BLOCK_COLS = 1024
_BLOCKS_PER_WORKER = 4  # so that none waits long for the last
_LEAST_BLOCK_WORK = 1 << 19  # multiplications that are worth waking a core for
_LEAST_SCRATCH_BUDGET = 1 << 20
_MOST_WORK_GROUPS = 1 << 22  # a launch may have no more than 2^31 work-items
_BYTES = np.dtype(np.uint8)


class _Size(NamedTuple):
    outer: int
    inner: int
    rows: int  # of all sequences together, if they are ragged
    cols: int
    depth: int
    is_ragged: bool

    def blocks(self, rows: int, cols: int) -> int:
        """`block_count` of the kernel."""
        if self.is_ragged:
            slots = self.rows // rows + self.inner
        else:
            slots = self.inner * divide_up(self.rows, rows)
        return self.outer * slots * divide_up(self.cols, cols)


class _Staging(NamedTuple):
    block_rows: int
    block_cols: int
    workers: int
    layout: tuple[int, int, int, int, int]  # `staging_area`, from `bytes` to `chunk_depth`


def run_product(product: Product, target: Target) -> None:
    if product.out.size == 0:
        return
    tuning = staged_tuning(product, target)
    # A direct product keeps its sums in int32 registers all along K.
    may_be_direct = profile_of(target).has_block_io and not product.types.has_wide_total
    if tuning.operands[0] != "fp32" and may_be_direct:
        product, tuning = surfaces.make_direct(product, tuning, target)
    size, batched = _batch(product, target)
    if tuning.is_direct:
        _run_direct(product, tuning, size, batched, target)
    else:
        _run_staged(product, tuning, size, batched, target)


def staged_tuning(product: Product, target: Target) -> Tuning:
    """Types that the engine lacks, such as fp16 on the first AMX, go to the portable back end."""
    native = target.backend == "native" and engine_tuning(profile_of(target), product.types)
    return native or _portable_tuning(target)


@lru_cache(maxsize=64)
def _portable_tuning(target: Target) -> Tuning:
    return portable_tuning(target.device.native_vector_width_float if target.device.is_cpu else 1)


def launch(source: Source, target: Target, groups: int, items: int, arguments: list[bytes]) -> None:
    kernel = load_kernel(source, "matmul", target.queue)
    kernel.launch(target.queue, [groups * items], [items], arguments)


def _batch(product: Product, target: Target) -> tuple[_Size, list[BatchedView | None]]:
    wanted = product[:5]
    views = [within_reach(view, target) for view in wanted if isinstance(view, View)]
    if product.row_offsets is None:
        outer, inner, batched = batch_matrices(views, target)
    else:
        inner = product.row_offsets.size - 1
        outer, batched = math.prod(product.out.shape[:-2]), _batch_ragged(product, views, target)
    found = iter(batched)
    is_ragged = product.row_offsets is not None
    rows, cols = product.out.shape[-2:]
    size = _Size(outer, inner, rows, cols, product.a.shape[-1], is_ragged)
    return size, [None if view is None else next(found) for view in wanted]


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


def _encode(
    product: Product, size: _Size, batched: list[BatchedView | None], block: tuple[int, int]
) -> bytes:
    """`product` of the kernel."""
    tables = [
        0 if table is None else table.pointer
        for table in (product.row_offsets, product.col_offsets)
    ]
    numbers = struct.pack("2Q8q", *tables, *size[:5], *block, product.b_is_packed)
    views = [ABSENT if view is None else bytes(view) for view in batched]
    return b"".join([*views, numbers, product.scalars])


def _run_direct(
    product: Product, tuning: Tuning, size: _Size, batched: list[BatchedView | None], target: Target
) -> None:
    assert tuning.sub_groups is not None
    down, across = tuning.sub_groups
    block = (down * tuning.block[0], across * tuning.block[1])
    source = matmul_source(tuning, product.types, target.arch)
    encoded = _encode(product, size, batched, block)
    count = size.blocks(*block)
    for first in range(0, count, _MOST_WORK_GROUPS):
        groups = min(count - first, _MOST_WORK_GROUPS)
        launch(
            source, target, groups, down * across * tuning.lanes, [encoded, struct.pack("q", first)]
        )


def _run_staged(
    product: Product, tuning: Tuning, size: _Size, batched: list[BatchedView | None], target: Target
) -> None:
    operands = product.a.without_repeats().size + product.b.without_repeats().size
    budget = max(8 * operands, _LEAST_SCRATCH_BUDGET)
    staging = _plan_staging(tuning, size, product.types.has_wide_total, budget, target)
    scratch = workspace((staging.workers * staging.layout[0] + CACHE_LINE,), _BYTES, target)
    taken = within_reach(view_of_host(np.zeros(1, np.int64)), target)
    area = struct.pack(
        "Q5qQ", round_up(scratch.pointer, CACHE_LINE), *staging.layout, taken.pointer
    )
    launch(
        matmul_source(tuning, product.types, target.arch),
        target,
        staging.workers,
        tuning.lanes,
        [_encode(product, size, batched, (staging.block_rows, staging.block_cols)), area],
    )


@lru_cache(maxsize=256)
def _plan_staging(
    tuning: Tuning, size: _Size, has_wide_total: bool, budget: int, target: Target
) -> _Staging:
    """The largest blocks that keep every core busy, and their scratch within `budget` bytes."""
    step_rows, step_cols, step_depth = tuning.block
    operand_size = ELEMENTS[tuning.operands[0]].size
    cores = target.device.max_compute_units

    def even_share(length: int, most: int, step: int) -> int:
        return round_up(divide_up(length, divide_up(length, most)), step) if length else step

    chunk = even_share(size.depth, CHUNK_DEPTH, step_depth)
    most_rows, most_cols = _MOST_BLOCK_ROWS, min(_MOST_STAGED_B // chunk, _MOST_BLOCK_COLS)
    while True:
        rows = even_share(size.rows, most_rows, step_rows)
        cols = even_share(size.cols, most_cols, step_cols)
        b_offset = step_rows * tuning.staged_a_stride * operand_size
        sums_offset = round_up(b_offset + chunk * cols * operand_size, CACHE_LINE)
        sums_stride = round_up(cols, CACHE_LINE // 4) + CACHE_LINE // 4  # a line more, as for A
        if has_wide_total:
            total = sums_offset + step_rows * sums_stride * 4 + rows * sums_stride * 8
        else:
            total = sums_offset + (rows if size.depth > chunk else step_rows) * sums_stride * 4
        blocks = size.blocks(rows, cols)
        workers = min(cores, blocks)
        is_coarse = (
            blocks < _BLOCKS_PER_WORKER * cores
            and rows * cols * size.depth >= 2 * _LEAST_BLOCK_WORK
        )
        if not (is_coarse or workers * total > budget) or (rows, cols) == (step_rows, step_cols):
            workers = max(min(workers, budget // total), 1)
            return _Staging(rows, cols, workers, (total, b_offset, sums_offset, sums_stride, chunk))
        if cols == step_cols or (rows > cols and rows > step_rows):
            most_rows = rows // 2
        else:
            most_cols = cols // 2

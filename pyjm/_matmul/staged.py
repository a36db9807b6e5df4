"""The staged route: a sub-group copies blocks of the operands to scratch, and multiplies tiles.

It takes any strides on any device. Its kernel is matmul/staged.hpp.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyjm._arithmetic import divide_up, round_up
from pyjm._arrays.transfer import allocate_scratch, device_accessible
from pyjm._arrays.view import view_of_host
from pyjm._compiler.source import Source
from pyjm._compiler.structs import CxxStruct, Int64, Pointer
from pyjm._devices.target import Target
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul import launch
from pyjm._matmul.launch import Batch, ProductSize
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.source import tile_source
from pyjm._matmul.tuning import Tuning

# 255 * 255 * 256 is below 2^24, so this many products of 8-bit integers sum exactly as floats.
CHUNK_DEPTH = 256
CACHE_LINE = 64  # bytes

_MOST_BLOCK_ROWS = 1024
_MOST_STAGED_B = 1 << 16  # elements: as floats, half of a small L2 cache
_MOST_BLOCK_COLS = 1024
_BLOCKS_PER_WORKER = 4  # so that none waits long for the last
_LEAST_BLOCK_WORK = 1 << 19  # multiplications that are worth waking a core for
_LEAST_SCRATCH_BUDGET = 1 << 20
_BYTES = np.dtype(np.uint8)


class CxxStagingArea(CxxStruct, name="pyjm::kernels::staging_area"):
    memory: Pointer
    bytes: Int64
    b_offset: Int64
    sums_offset: Int64
    sums_stride: Int64
    chunk_depth: Int64
    blocks_taken: Pointer


class _Staging(NamedTuple):
    block_rows: int
    block_cols: int
    workers: int
    worker_bytes: int
    b_offset: int
    sums_offset: int
    sums_stride: int
    chunk_depth: int


def run_staged(product: Product, tuning: Tuning, target: Target) -> None:
    batch = Batch(product, target)
    operands = product.a.without_repeats().size + product.b.without_repeats().size
    budget = max(8 * operands, _LEAST_SCRATCH_BUDGET)
    staging = _plan_staging(tuning, batch.size, product.types.has_wide_total, budget, target)
    scratch = allocate_scratch(
        (staging.workers * staging.worker_bytes + CACHE_LINE,), _BYTES, target
    )
    taken = device_accessible(view_of_host(np.zeros(1, np.int64)), target)
    area = CxxStagingArea(
        memory=round_up(scratch.pointer, CACHE_LINE),
        bytes=staging.worker_bytes,
        b_offset=staging.b_offset,
        sums_offset=staging.sums_offset,
        sums_stride=staging.sums_stride,
        chunk_depth=staging.chunk_depth,
        blocks_taken=taken.pointer,
    )
    launch.launch_matmul(
        staged_source(tuning, product.types, target.arch),
        target,
        staging.workers,
        tuning.lanes,
        [batch.kernel_argument(staging.block_rows, staging.block_cols), bytes(area)],
    )


@lru_cache(maxsize=256)
def staged_source(tuning: Tuning, types: ProductTypes, arch: str) -> Source:
    return tile_source(
        tuning,
        types,
        arch,
        route="staged",
        constants={"staged_a_stride": staged_a_stride(tuning)},
        second_parameter="kernels::staging_area",
        layout_checks=CxxStagingArea.static_asserts(),
    )


def staged_a_stride(tuning: Tuning) -> int:
    # One line more than a chunk, so that the rows do not compete for the same cache sets.
    return CHUNK_DEPTH + CACHE_LINE // ELEMENTS[tuning.operands[0]].size


@lru_cache(maxsize=256)
def _plan_staging(
    tuning: Tuning, size: ProductSize, has_wide_total: bool, budget: int, target: Target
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
        b_offset = step_rows * staged_a_stride(tuning) * operand_size
        sums_offset = round_up(b_offset + chunk * cols * operand_size, CACHE_LINE)
        sums_stride = round_up(cols, CACHE_LINE // 4) + CACHE_LINE // 4  # a line more, as for A
        if has_wide_total:
            total = sums_offset + step_rows * sums_stride * 4 + rows * sums_stride * 8
        else:
            total = sums_offset + (rows if size.depth > chunk else step_rows) * sums_stride * 4
        blocks = size.block_count(rows, cols)
        workers = min(cores, blocks)
        is_coarse = (
            blocks < _BLOCKS_PER_WORKER * cores
            and rows * cols * size.depth >= 2 * _LEAST_BLOCK_WORK
        )
        if not (is_coarse or workers * total > budget) or (rows, cols) == (step_rows, step_cols):
            workers = max(min(workers, budget // total), 1)
            return _Staging(rows, cols, workers, total, b_offset, sums_offset, sums_stride, chunk)
        if cols == step_cols or (rows > cols and rows > step_rows):
            most_rows = rows // 2
        else:
            most_cols = cols // 2

"""The direct route: on PVC and later, tiles are loaded straight from the operands in 2D blocks.

`surfaces` makes the operands legal for those loads. The kernel is matmul/direct.hpp.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pyjm._compiler.source import Source
from pyjm._devices.target import Target
from pyjm._matmul import launch
from pyjm._matmul.launch import Batch
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.source import tile_source
from pyjm._matmul.tuning import Tuning

_MOST_WORK_GROUPS = 1 << 22  # a launch may have no more than 2^31 work-items


@dataclass(frozen=True)
class DirectTuning:
    sub_group: Tuning  # what each sub-group computes
    sub_groups_down: int  # in a work-group
    sub_groups_across: int
    prefetch_passes: int  # how far the prefetches run ahead of the loads


def direct_tuning(engine: Tuning, packs_b: bool) -> DirectTuning:
    """For PVC. 4×4 accumulators fill half of the large register file, and a pass reads 64 bytes."""
    return DirectTuning(replace(engine, tiles=(4, 4, 2), packs_b=packs_b), 4, 4, prefetch_passes=3)


def run_direct(product: Product, engine: Tuning, target: Target) -> None:
    """The operands must come from `with_legal_operands`."""
    tuning = direct_tuning(engine, product.b_is_packed)
    down, across = tuning.sub_groups_down, tuning.sub_groups_across
    rows, cols, _ = tuning.sub_group.block
    batch = Batch(product, target)
    source = direct_source(tuning, product.types, target.arch)
    argument = batch.kernel_argument(down * rows, across * cols)
    count = batch.size.block_count(down * rows, across * cols)
    items = down * across * engine.lanes
    for first in range(0, count, _MOST_WORK_GROUPS):
        groups = min(count - first, _MOST_WORK_GROUPS)
        launch.launch_matmul(source, target, groups, items, [argument, np.int64(first).tobytes()])


@lru_cache(maxsize=256)
def direct_source(tuning: DirectTuning, types: ProductTypes, arch: str) -> Source:
    source = tile_source(
        tuning.sub_group,
        types,
        arch,
        route="direct",
        constants={
            "sub_groups_down": tuning.sub_groups_down,
            "sub_groups_across": tuning.sub_groups_across,
            "prefetch_passes": tuning.prefetch_passes,
        },
        second_parameter="kernels::index",
    )
    return replace(source, options=tuning.sub_group.backend.large_register_options)

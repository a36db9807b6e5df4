"""The direct route: on PVC and later, tiles are loaded straight from the operands in 2D blocks.

`surfaces` makes the operands legal for those loads. The kernel is matmul/direct.hpp.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pyjm import _cxx_rules
from pyjm._arithmetic import divide_up
from pyjm._compiler.source import Source
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._matmul import launch
from pyjm._matmul.launch import Batch, ProductSize
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.source import tile_source
from pyjm._matmul.surfaces import can_store_tiles
from pyjm._matmul.tuning import Tuning

_MOST_WORK_GROUPS = 1 << 22  # a launch may have no more than 2^31 work-items

_MOST_SKINNY_SIDE = 32
_LEAST_SKINNY_ELEMENTS = 1 << 16  # in the large operand; less is not worth a kernel of its own
_MOST_DEPTH_PARTS = 8
_LEAST_PASSES_IN_PART = 4
_THREADS_PER_COMPUTE_UNIT = 8


@dataclass(frozen=True)
class DirectTuning:
    """`multiply_direct` in matmul/direct.hpp explains the fields."""

    sub_group: Tuning  # what each sub-group computes
    sub_groups_down: int = 1
    sub_groups_across: int = 1
    splits_depth: bool = False
    prefetch_passes: int = 0
    stores_tiles: bool = False

    @property
    def most_sub_groups(self) -> int:
        if self.splits_depth:
            return _MOST_DEPTH_PARTS
        return self.sub_groups_down * self.sub_groups_across


def direct_tuning(engine: Tuning, profile: Profile, stores_tiles: bool = False) -> DirectTuning:
    """The general tuning. Its 32×64 sums fill half of the large register file.

    A pass reads 64 bytes of each row of A. The larger the tiles, the fewer loads that takes.
    """
    tile_m, tile_n, tile_k = engine.tile
    rows, cols, depth = 32, 64, 2 * tile_k
    larger = (32, 64, 32) if stores_tiles else (16, 16, 16)  # 32×64 would crowd local memory
    if _has_mad(profile, engine.operands, larger):
        tile_m, tile_n, tile_k = larger
    tiles = (rows // tile_m, cols // tile_n, depth // tile_k)
    return DirectTuning(
        replace(engine, tile=(tile_m, tile_n, tile_k), tiles=tiles),
        sub_groups_down=4,
        sub_groups_across=4,
        prefetch_passes=3,
        stores_tiles=stores_tiles,
    )


def _has_mad(profile: Profile, operands: tuple[str, str, str], shape: tuple[int, int, int]) -> bool:
    a, b, sums = operands
    return any(
        (row.a, row.b, row.c, row.d) == (a, b, sums, sums)
        and (row.m.size, row.n.size, row.k.size) == shape
        for row in profile.combinations
    )


def skinny_tuning(engine: Tuning, rows: int, cols: int) -> DirectTuning:
    """For a result with few rows or few columns, whose speed is that of reading the large operand.

    A sub-group has no more tiles than the short side needs. Nothing is prefetched, since no other
    sub-group reads the same part of that operand. Many sub-groups hide the memory's latency
    instead, so they may split K, and they keep to the small register file.
    """
    tile_rows, tile_cols, _ = engine.tile
    if rows <= cols:
        line_cols = _cxx_rules.SURFACE_ALIGNMENT_BYTES // ELEMENTS[engine.operands[1]].size
        tiles = (1 if rows <= tile_rows else 2, line_cols // tile_cols, 2)
    else:
        tiles = (4, 1, 2)
    return DirectTuning(replace(engine, tiles=tiles), splits_depth=True)


def run_direct(product: Product, engine: Tuning, target: Target) -> None:
    """The operands must come from `with_legal_operands`."""
    batch = Batch(product, target)
    tuning = _choose_tuning(product, batch.size, engine, target)
    rows, cols, _ = tuning.sub_group.block
    block = (tuning.sub_groups_down * rows, tuning.sub_groups_across * cols)
    blocks = batch.size.block_count(*block)
    items = _count_sub_groups(tuning, blocks, batch.size.depth, target) * engine.lanes
    source = direct_source(tuning, product.types, target.arch)
    argument = batch.kernel_argument(*block)
    for first in range(0, blocks, _MOST_WORK_GROUPS):
        groups = min(blocks - first, _MOST_WORK_GROUPS)
        launch.launch_matmul(source, target, groups, items, [argument, np.int64(first).tobytes()])


def _choose_tuning(
    product: Product, size: ProductSize, engine: Tuning, target: Target
) -> DirectTuning:
    engine = replace(engine, packs_b=product.b_is_packed)
    short_side, long_side = sorted((size.rows, size.cols))
    products = size.outer if size.is_ragged else size.outer * size.inner
    is_large = products * long_side * size.depth >= _LEAST_SKINNY_ELEMENTS
    if short_side <= _MOST_SKINNY_SIDE and is_large:
        return skinny_tuning(engine, size.rows, size.cols)
    return direct_tuning(engine, profile_of(target), can_store_tiles(product, target))


def _count_sub_groups(tuning: DirectTuning, blocks: int, depth: int, target: Target) -> int:
    """Of a work-group. K is split only as far as the device would otherwise have idle threads."""
    if not tuning.splits_depth:
        return tuning.most_sub_groups
    to_fill_device = divide_up(_THREADS_PER_COMPUTE_UNIT * target.device.max_compute_units, blocks)
    long_enough = divide_up(depth, _LEAST_PASSES_IN_PART * tuning.sub_group.block[2])
    return min(to_fill_device, long_enough, tuning.most_sub_groups)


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
            "splits_depth": int(tuning.splits_depth),
            "most_sub_groups": tuning.most_sub_groups,
            "prefetch_passes": tuning.prefetch_passes,
            "stores_tiles": int(tuning.stores_tiles),
        },
        second_parameter="kernels::index",
    )
    if tuning.splits_depth:
        return source
    return replace(source, options=tuning.sub_group.backend.large_register_options)

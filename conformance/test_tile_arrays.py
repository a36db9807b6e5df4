"""A product as programs write it: arrays of tiles, a loop over K, and many sub-groups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product as every

import numpy as np

from .case import Case, Context, KernelSource
from .harness.compare import expect_equal
from .harness.cxx import arguments, entry_point, kind, mad_call, tile_call
from .harness.memory import GuardedTile
from .harness.values import small_integers
from .oracle.elements import BF16, INT8
from .oracle.layouts import Placement
from .oracle.products import multiply_add
from .sweeps.placements import roomy_stride
from .sweeps.sweep import Product, Sweep, is_base, product_id

_SIDE = 2  # of a sub-group's block of accumulators, as in suite/mad.hpp

# Work-groups, sub-groups in each, and steps along K.
_GRIDS = {"one_block": (1, 1, 1), "deep": (1, 1, 9), "many_groups": (3, 4, 3)}


def cases(sweep: Sweep) -> Iterator[Case]:
    for entry, size in every(sweep.engine.combinations, sweep.engine.sub_group_sizes):
        a, b, c, d = entry.types
        if not is_base(entry) or (c.size, d.size) != (4, 4):
            continue
        if sweep.quick and not (a == b and a in (BF16, INT8) and size == sweep.default_size):
            continue
        product = Product(entry.types, entry.largest)
        stem = f"tile_arrays.{product_id(product)}.sg{size}"
        cell = f"tile_arrays: {a.name}×{b.name}", f"sg{size}"
        kernel = _kernel(stem, product, size)
        for name, grid in _GRIDS.items():
            run = partial(_run, product, size, grid)
            yield Case(f"{stem}.{name}", "tile-arrays", cell, run, kernel)


def _kernel(stem: str, product: Product, size: int) -> KernelSource:
    a, b, d = map(product.tile, "abd")
    calls = [tile_call("load", tile, size, "offset") for tile in (a, b)]
    calls += [tile_call("fill", d, size), tile_call("store", d, size, "offset")]
    return entry_point(
        stem,
        "void *a, void *b, void *d, suite::mad_arguments at",
        f"suite::blocked_product<{kind(a)}, {kind(b)}, {kind(d)}>(a, b, d, at)",
        size,
        [mad_call(product, size), *calls],
    )


def _run(product: Product, size: int, grid: tuple[int, int, int], context: Context) -> None:
    queue = context.target.queue
    work_groups, sub_groups, steps = grid
    m, n, k = product.shape
    whole = Product(product.types, (m * _SIDE * work_groups, n * _SIDE * sub_groups, k * steps))
    a, b, d = (
        GuardedTile(queue, tile, Placement(roomy_stride(tile))) for tile in map(whole.tile, "abd")
    )
    a_values, b_values = (
        small_integers(context.rng, each.tile.element, each.tile.shape, 100) for each in (a, b)
    )
    a.write(1, a_values)
    b.write(1, b_values)
    d.write(-1)
    at = arguments(replace(a.at, extent=a.tile.shape), a.start)
    at += arguments(b.at, b.start) + 2 * arguments(d.at, d.start)
    items = size * sub_groups
    pointers = [a.pointer, b.pointer, d.pointer]
    context.kernel.launch(queue, (items * work_groups,), (items,), [*pointers, at])
    zeros = np.zeros(d.tile.shape, d.tile.element.dtype)
    expect_equal(d.read(), multiply_add(a_values, b_values, zeros))

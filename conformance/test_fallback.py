"""pyjm's own loads and stores for strides and addresses that hardware refuses."""

from collections.abc import Iterator
from itertools import product

from .case import Case
from .harness.accesses import Access
from .oracle.layouts import Placement, Tile
from .sweeps.placements import Variant, roomy_stride
from .sweeps.sweep import Sweep


def cases(sweep: Sweep) -> Iterator[Case]:
    for family, direction in product(sweep.featured(), ("load", "store")):
        for layout in family.layouts:
            if sweep.quick and layout != "packed":
                continue
            tile = family.tiles(layout)[0]
            access = Access(sweep, direction, tile, "fallback", "global", sweep.default_size)
            cell = f"fallback: {family.label}", f"{direction} {layout}"
            for variant in _variants(tile):
                yield access.case(variant, cell, "fallback")


def _variants(tile: Tile) -> Iterator[Variant]:
    (rows, cols), size = tile.stored_shape, tile.element.size
    odd = roomy_stride(tile) + 1
    yield Variant("odd_stride", Placement(odd, extent=(rows, cols)))
    yield Variant("odd_everything", Placement(odd, 3, 5, size, (rows + 3, cols + 5)))
    yield Variant("corner", Placement(odd, 3, 5, size, (rows + 2, cols + 2)))
    yield Variant("past_stride_max", Placement(2**24 // size + 1, extent=(rows, cols)))

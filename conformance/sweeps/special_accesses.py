"""The cases of accesses that may be clipped, of pyjm's fallback, and of prefetches."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, MAX_STRIDE_BYTES, is_single_row, risks_clipping, round_up
from .interpretations import COL_MAJOR_INDICES
from .loads_and_stores import DIRECTIONS, access_case, access_to
from .placements import Variant, padded_stride, placement_named, variants
from .sweep import EmptyCell, Entries, Sweep, over_sweep, tile_id

NEEDS_BLOCK_IO = "A prefetch is a 2D block message, which this engine does not have."


@over_sweep
def accesses_that_risk_clipping(sweep: Sweep) -> Entries:
    if not sweep.engine.has_block_io:
        return
    for family, direction, form in product(sweep.families, DIRECTIONS, ("regular", "offset")):
        for layout in family.layouts:
            if sweep.quick and not (family.is_representative and layout == family.layouts[0]):
                continue
            tile = family.tiles(layout)[0]
            access = access_to(sweep, direction, tile, form)
            cell = f"clipping: {family.label}", f"{direction} {layout} {form}"
            rule = "single-row" if is_single_row(tile) else "clipping"
            near_the_line = _shifted_bases(tile) if form == "regular" else _drifting_rows(tile)
            for variant in (*variants(tile, form, has_block_io=True), *near_the_line):
                if risks_clipping(tile, variant.at):
                    yield access_case(access, replace(variant, rule=rule), cell, "clipping")


def _shifted_bases(tile: Tile) -> Iterator[Variant]:
    """The stride is whole lines, so that no other limit of the hardware is in play."""
    size, cols = tile.element.size, tile.stored_shape[1]
    stride = round_up(tile.element, cols, LINE_BYTES)
    whole_words_of_a_row = cols * size // 4 * 4
    if (first_shift := stride * size - whole_words_of_a_row + 4) < LINE_BYTES - 4:
        yield Variant("one_word_over", Placement(stride, misalignment=first_shift))
    yield Variant("last_word_of_line", Placement(stride, misalignment=LINE_BYTES - 4))


def _drifting_rows(tile: Tile) -> Iterator[Variant]:
    """The base is aligned and the tile is inside its matrix: only the row's start drifts."""
    size, step = tile.element.size, tile.element.per_word
    interpretation = COL_MAJOR_INDICES if tile.layout == "col_major" else None
    for spare_bytes in (8, 16, 24):
        stride = round_up(tile.element, tile.stored_shape[1], 8) + spare_bytes // size
        row = max(range(0, 8 * step, step), key=lambda row: row * stride * size % LINE_BYTES)
        yield Variant(f"drift_{spare_bytes}", Placement(stride, row), None, interpretation)


@over_sweep
def fallback_accesses(sweep: Sweep) -> Entries:
    for family, direction in product(sweep.representatives(), DIRECTIONS):
        for layout in family.layouts:
            if sweep.quick and layout != "packed":
                continue
            access = access_to(sweep, direction, family.tiles(layout)[0], "fallback")
            cell = f"fallback: {family.label}", f"{direction} {layout}"
            for variant in _placements_that_hardware_refuses(access.tile):
                yield access_case(access, variant, cell, "fallback")


def _placements_that_hardware_refuses(tile: Tile) -> Iterator[Variant]:
    (rows, cols), size = tile.stored_shape, tile.element.size
    odd = padded_stride(tile) + 1
    yield Variant("odd_stride", Placement(odd, extent=(rows, cols)))
    yield Variant("odd_everything", Placement(odd, 3, 5, size, (rows + 3, cols + 5)))
    yield Variant("corner", Placement(odd, 3, 5, size, (rows + 2, cols + 2)))
    yield Variant("past_stride_max", Placement(MAX_STRIDE_BYTES // size + 1, extent=(rows, cols)))


@over_sweep
def prefetched_loads(sweep: Sweep) -> Entries:
    for family, level in product(sweep.representatives(), ("default", "l1", "l2", "l3", "l4")):
        cell = f"prefetch: {family.label}", level
        if not sweep.engine.has_block_io:
            yield EmptyCell(cell, NEEDS_BLOCK_IO)
        elif not sweep.quick or (family.use == "a" and level in ("default", "l2")):
            tile = family.tiles("row_major")[0]
            load = replace(
                access_to(sweep, "load", tile, "regular"),
                id_prefix=f"prefetch.{tile_id(tile)}.{level}.sg{sweep.default_sub_group_size}",
                prefetch_level=level,
            )
            for name in ("padded", "base_4"):
                at = placement_named(name, tile, "regular")
                yield access_case(load, Variant(name, at, "prefetch"), cell)

"""Legal accesses that Intel's graphics compiler is expected to get wrong.

Every other module avoids them, so that on such a device these cases alone fail.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from .case import Case
from .harness.accesses import Access
from .oracle.layouts import Placement, Tile
from .oracle.rules import LINE_BYTES, is_single_row, risks_clipping, round_up
from .sweeps.placements import Variant, variants
from .sweeps.sweep import Sweep


def cases(sweep: Sweep) -> Iterator[Case]:
    if not sweep.engine.has_block_io:
        return
    for family, direction, form in product(
        sweep.families, ("load", "store"), ("regular", "offset")
    ):
        for layout in family.layouts:
            tile = family.tiles(layout)[0]
            is_quick = family.is_featured and layout == family.layouts[0]
            if sweep.quick and not is_quick:
                continue
            access = Access(sweep, direction, tile, form, "global", sweep.default_size)
            cell = f"clipping: {family.label}", f"{direction} {layout} {form}"
            rule = "single-row" if is_single_row(tile) else "clipping"
            for variant in _candidates(tile, form):
                if risks_clipping(tile, variant.at):
                    yield access.case(replace(variant, rule=rule), cell, "clipping")


def _candidates(tile: Tile, form: str) -> Iterator[Variant]:
    size, step = tile.element.size, tile.element.per_word
    row_bytes = tile.stored_shape[1] * size
    usual = variants(tile, form, has_block_io=True)
    yield from usual
    if form == "regular":
        # Whole lines, so that no other limit of the hardware is in play.
        stride = round_up(tile.element, tile.stored_shape[1], LINE_BYTES)
        if (first_shift := stride * size - row_bytes // 4 * 4 + 4) < LINE_BYTES - 4:
            yield Variant("one_word_over", Placement(stride, misalignment=first_shift))
        yield Variant("last_word_of_line", Placement(stride, misalignment=LINE_BYTES - 4))
        return
    reading = usual[1].interpretation
    # The base is aligned and the tile is inside its matrix: only the row's start drifts.
    for spare in (8, 16, 24):
        stride = round_up(tile.element, tile.stored_shape[1], 8) + spare // size
        row = max(range(0, 8 * step, step), key=lambda row: row * stride * size % LINE_BYTES)
        yield Variant(f"drift_{spare}", Placement(stride, row), None, reading)

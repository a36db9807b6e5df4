"""joint_matrix_load and joint_matrix_store, in the regular, offset and checked forms."""

from collections.abc import Iterator
from itertools import product

from ..case import Case
from ..harness.accesses import Access
from ..oracle.layouts import Tile
from ..oracle.rules import risks_clipping
from .placements import variants
from .sweep import LARGE_AT_DEFAULT_SIZE_ONLY, EmptyCell, Family, Sweep

CHECKED_IS_GLOBAL = "Intel's compiler takes the checked forms in global memory alone."


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for direction, family in product(("load", "store"), sweep.families):
        for layout, form, memory, size in product(
            family.layouts, sweep.forms, ("global", "local"), sweep.engine.sub_group_sizes
        ):
            cell = f"{direction}: {family.label}", f"{layout} {form} {memory} sg{size}"
            if form == "checked" and memory == "local":
                yield EmptyCell(cell, CHECKED_IS_GLOBAL)
            elif size != sweep.default_size and not family.is_base:
                yield EmptyCell(cell, LARGE_AT_DEFAULT_SIZE_ONLY)
            else:
                for tile in _tiles(sweep, family, layout, form, memory, size):
                    access = Access(sweep, direction, tile, form, memory, size)
                    if not sweep.quick or _is_quick(access, family):
                        yield from _cases_of(access, family, cell)


def _tiles(
    sweep: Sweep, family: Family, layout: str, form: str, memory: str, size: int
) -> list[Tile]:
    """Every cell has the largest shape. The others change how a tile is dealt out to the lanes."""
    tiles = family.tiles(layout)
    is_usual = layout == family.layouts[0]
    if size != sweep.default_size:
        return tiles if is_usual and form == "regular" and memory == "global" else tiles[:1]
    return tiles if memory == "global" and (is_usual or form == "regular") else tiles[:1]


def _is_quick(access: Access, family: Family) -> bool:
    is_usual = access.tile.layout == family.layouts[0]
    is_plain = access.memory == "global" and access.size == access.sweep.default_size
    if access.tile.shape != family.shapes[0]:
        # With an odd number of rows, some lanes of a wide sub-group hold nothing.
        return (
            family.is_featured and access.tile.rows == 7 and is_usual and access.form == "regular"
        )
    if family.is_featured:
        is_one_step_away = access.memory == "global" or access.size == access.sweep.default_size
        return is_plain or (is_usual and access.form == "offset" and is_one_step_away)
    return family.is_base and is_plain and is_usual and access.form == "offset"


def _cases_of(access: Access, family: Family, cell: tuple[str, str]) -> Iterator[Case]:
    tile, sweep = access.tile, access.sweep
    distant = (
        access.memory == "global"
        and access.size == sweep.default_size
        and tile.shape == family.shapes[0]
    )
    for variant in variants(tile, access.form, sweep.engine.has_block_io, distant):
        if not (sweep.engine.has_block_io and risks_clipping(tile, variant.at)):
            yield access.case(variant, cell)

"""The cases of loads and stores: each tile, layout, form and memory, at each placement."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from pyjm.testing import Case

from ..harness.accesses import Access
from ..oracle.layouts import Tile
from ..oracle.rules import risks_clipping
from .placements import Variant, variants
from .sweep import (
    LARGE_AT_DEFAULT_SIZE_ONLY,
    EmptyCell,
    Entries,
    Sweep,
    TileFamily,
    over_sweep,
    tile_id,
)

CHECKED_IS_GLOBAL = "Intel's compiler takes the checked forms in global memory alone."
DIRECTIONS = ("load", "store")


def access_to(
    sweep: Sweep,
    direction: str,
    tile: Tile,
    form: str,
    memory: str = "global",
    sub_group_size: int | None = None,
) -> Access:
    size = sub_group_size or sweep.default_sub_group_size
    id_prefix = f"{direction}.{tile_id(tile)}.{form}.{memory}.sg{size}"
    return Access(id_prefix, direction, sweep.readback_of(tile), form, memory, size)


def access_case(access: Access, variant: Variant, cell: tuple[str, str], module: str = "") -> Case:
    """`module` starts the ID, if the case belongs to neither `load` nor `store`."""
    return Case(
        ".".join(filter(None, [module, access.id_prefix, variant.name])),
        {"access": access, "at": variant.at},
        kernel=access.kernel,
        rule=variant.rule or _rule_of_the_call(access),
        cell=cell,
        interpretation=variant.interpretation,
    )


def _rule_of_the_call(access: Access) -> str:
    if access.form != "regular":
        return f"{access.direction}-{access.form}"
    if access.tile.layout == "packed":
        return "packed-layout"
    if access.direction == "store" and access.tile.use != "accumulator":
        return "store-operand"
    return access.direction


@over_sweep
def loads_and_stores(sweep: Sweep) -> Entries:
    for direction, family in product(DIRECTIONS, sweep.families):
        for layout, form, memory, size in product(
            family.layouts, sweep.forms, ("global", "local"), sweep.engine.sub_group_sizes
        ):
            cell = f"{direction}: {family.label}", f"{layout} {form} {memory} sg{size}"
            if form == "checked" and memory == "local":
                yield EmptyCell(cell, CHECKED_IS_GLOBAL)
            elif size != sweep.default_sub_group_size and not family.is_base:
                yield EmptyCell(cell, LARGE_AT_DEFAULT_SIZE_ONLY)
            elif not sweep.quick or family.is_base:
                for tile in _tiles(sweep, direction, family, layout, form, memory, size):
                    access = access_to(sweep, direction, tile, form, memory, size)
                    if not sweep.quick or _is_quick(sweep, access, family):
                        yield from _at_each_placement(sweep, access, family, cell)


def _tiles(
    sweep: Sweep, direction: str, family: TileFamily, layout: str, form: str, memory: str, size: int
) -> list[Tile]:
    """Every cell has the largest shape. The others change which lanes hold which elements."""
    tiles = family.tiles(layout)
    is_usual_layout = layout == family.layouts[0]
    if size == sweep.default_sub_group_size:
        has_every_shape = memory == "global" and (is_usual_layout or form == "regular")
    else:
        has_every_shape = memory == "global" and is_usual_layout and form == "regular"
    if has_every_shape:
        return tiles
    # In a single row, half the lanes of a wide sub-group hold nothing, and must store nothing.
    is_wide = sweep.engine.has_block_io and size > sweep.default_sub_group_size
    if is_wide and (direction, layout, form, memory) == ("store", "row_major", "regular", "local"):
        return [tiles[0], *(each for each in tiles[1:] if each.rows == 1)]
    return tiles[:1]


def _is_quick(sweep: Sweep, access: Access, family: TileFamily) -> bool:
    is_usual_layout = access.tile.layout == family.layouts[0]
    if access.tile.shape != family.shapes[0]:
        # With an odd number of rows, some lanes of a wide sub-group hold nothing.
        is_odd = access.tile.rows == 7
        return family.is_representative and is_odd and is_usual_layout and access.form == "regular"
    is_global = access.memory == "global"
    is_default_size = access.sub_group_size == sweep.default_sub_group_size
    is_usual_offset_access = is_usual_layout and access.form == "offset"
    if is_global and is_default_size:
        return family.is_representative or is_usual_offset_access
    return family.is_representative and is_usual_offset_access and (is_global or is_default_size)


def _at_each_placement(
    sweep: Sweep, access: Access, family: TileFamily, cell: tuple[str, str]
) -> Iterator[Case]:
    has_block_io = sweep.engine.has_block_io
    with_distant_ones = (
        access.memory == "global"
        and access.sub_group_size == sweep.default_sub_group_size
        and access.tile.shape == family.shapes[0]
    )
    for variant in variants(access.tile, access.form, has_block_io, with_distant_ones):
        if not (has_block_io and risks_clipping(access.tile, variant.at)):
            yield access_case(access, variant, cell)


@over_sweep
def annotated_accesses(sweep: Sweep) -> Entries:
    """Each overload that takes an annotated_ptr, with a tile of each use."""
    for family, direction, form in product(sweep.representatives(), DIRECTIONS, sweep.forms):
        if sweep.quick and (form != "offset" or family.use == "a"):
            continue
        access = access_to(sweep, direction, family.tiles()[0], form, "annotated")
        cell = f"annotated_ptr: {family.label}", f"{direction} {form}"
        for variant in variants(access.tile, form, sweep.engine.has_block_io):
            yield access_case(access, replace(variant, rule="annotated-ptr"), cell, "annotated_ptr")

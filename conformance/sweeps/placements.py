"""The strides, offsets and alignments at which each tile is loaded and stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..oracle.elements import WORD_BYTES
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, MAX_STRIDE_BYTES, STRIDE_MULTIPLE_BYTES, round_up
from .interpretations import COL_MAJOR_INDICES, LITERAL_ROW_RULE, UNRESTRICTED_STRIDE


@dataclass(frozen=True)
class Variant:
    """A placement, and the name that ends the IDs of its cases."""

    name: str
    at: Placement
    rule: str | None = None  # none if it checks the call itself, rather than a limit
    interpretation: str | None = None


def padded_stride(tile: Tile) -> int:
    """Whole lines, two more than the tile needs: it fits wherever in a line it starts."""
    spare = 2 * LINE_BYTES // tile.element.size
    return round_up(tile.element, tile.stored_shape[1], LINE_BYTES) + spare


def _regular(tile: Tile, has_block_io: bool) -> Iterator[Variant]:
    size, padded = tile.element.size, padded_stride(tile)
    multiple = STRIDE_MULTIPLE_BYTES if has_block_io else WORD_BYTES
    yield Variant("dense", Placement(round_up(tile.element, tile.stored_shape[1], multiple)))
    yield Variant("padded", Placement(padded))
    for extra in (8, 16):
        yield Variant(f"pitch_{extra}", Placement(padded + extra // size), "stride-multiple")
    for shift in (4, 16, 32, 60):
        yield Variant(f"base_{shift}", Placement(padded, misalignment=shift), "base-alignment")
    if not has_block_io:
        step = tile.element.per_word if tile.layout == "packed" else 1
        interpretation = UNRESTRICTED_STRIDE if step * size < WORD_BYTES else None
        yield Variant("odd_stride", Placement(padded + step), "unrestricted", interpretation)


def _offset(tile: Tile, has_block_io: bool) -> Iterator[Variant]:
    size, step, padded = tile.element.size, tile.element.per_word, padded_stride(tile)
    both = Placement(padded, 3 * step, 5 * step)
    yield Variant("origin", Placement(padded))
    yield Variant("row", Placement(padded, step, 0), "row-index")
    yield Variant("column", Placement(padded, 0, step), "column-index")
    yield Variant("both", both)
    yield Variant("next_line", Placement(padded, 2 * step, LINE_BYTES // size))
    yield Variant(
        "row_end", Placement(padded, step, (padded - tile.stored_shape[1]) // step * step)
    )
    yield Variant("pitch_8", replace(both, stride=padded + 8 // size), "stride-multiple")
    yield Variant("base_4", replace(both, misalignment=4), "base-alignment")
    if step > 1:
        interpretation = LITERAL_ROW_RULE if has_block_io else None
        yield Variant("odd_row", replace(both, row_index=3), "row-index", interpretation)


def _checked(tile: Tile) -> Iterator[Variant]:
    (rows, cols), step = tile.stored_shape, tile.element.per_word
    # The matrix is at least a line wide, as hardware needs, and narrower than its stride.
    row, col = 2 * step, LINE_BYTES // tile.element.size + step
    whole, half = (round_up(tile.element, count, WORD_BYTES) for count in (cols, cols // 2))

    def window(rows_inside: int, cols_inside: int) -> Placement:
        return Placement(padded_stride(tile), row, col, 0, (row + rows_inside, col + cols_inside))

    corner = window((rows + 1) // 2, max(half, step))
    pitch_8 = corner.stride + 8 // tile.element.size
    yield Variant("inside", window(rows + 3, whole + step))
    yield Variant("exact_fit", window(rows, whole))
    yield Variant("last_row_out", window(rows - 1, whole))
    yield Variant("last_word_out", window(rows, whole - step), "width-multiple")
    yield Variant("corner", corner)
    yield Variant("first_word_in", window(1, step), "width-multiple")
    yield Variant("below", window(-1, whole))
    yield Variant("beside", window(rows, -step))
    yield Variant("tiny_matrix", Placement(16 // tile.element.size, extent=(1, step)))
    yield Variant("pitch_8", replace(corner, stride=pitch_8), "stride-multiple")
    yield Variant("base_4", replace(corner, misalignment=4), "base-alignment")


def _nearby(tile: Tile, form: str, has_block_io: bool) -> Iterator[Variant]:
    if form == "checked":
        return _checked(tile)
    return (_regular if form == "regular" else _offset)(tile, has_block_io)


def _distant(tile: Tile, form: str) -> Iterator[Variant]:
    """These reserve up to 5 GiB of address space, of which they touch a few pages."""
    size, step = tile.element.size, tile.element.per_word
    longest = MAX_STRIDE_BYTES // size
    found = [
        Variant("stride_max", Placement(longest), "stride-max"),
        Variant("below_stride_max", Placement(longest - 8 // size), "stride-max"),
    ]
    if form != "regular":
        found = [replace(each, at=replace(each.at, row_index=step)) for each in found]
        found += [
            Variant("column_past_64k", Placement(1 << 17, 0, (1 << 16) + 64), "wide-offset"),
            Variant("row_past_64k", Placement(padded_stride(tile), (1 << 16) + 4), "wide-offset"),
            Variant("past_4g", Placement((1 << 20) // size, (1 << 12) + 4, 64), "wide-offset"),
        ]
    rows, cols = tile.stored_shape
    for each in found:
        width = each.at.col_index + round_up(tile.element, cols, LINE_BYTES)
        extent = (each.at.row_index + rows, width) if form == "checked" else None
        yield replace(each, at=replace(each.at, extent=extent))


def variants(tile: Tile, form: str, has_block_io: bool, distant: bool = False) -> list[Variant]:
    found = list(_nearby(tile, form, has_block_io))
    if distant:
        found += _distant(tile, form)
    # A small tile makes some of them coincide.
    found = list({each.at: each for each in reversed(found)}.values())[::-1]
    if not has_block_io:
        limits = ("stride-multiple", "stride-max", "base-alignment", "row-index")
        found = [
            replace(each, rule="unrestricted") if each.rule in limits else each for each in found
        ]
    if form == "offset" and tile.layout == "col_major":
        return [
            replace(each, interpretation=COL_MAJOR_INDICES)
            if each.at.row_index or each.at.col_index
            else each
            for each in found
        ]
    return found


def placement_named(name: str, tile: Tile, form: str) -> Placement:
    """For a case whose subject is not the access."""
    return next(each.at for each in _nearby(tile, form, True) if each.name == name)

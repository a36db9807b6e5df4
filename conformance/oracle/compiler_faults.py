"""The wrong results that Intel's graphics compiler is known to give, so that they can be named.

Each function returns the names of the faults that account for a wrong result, and none for any
other. A name excuses nothing. The names are headings of docs/compiler-faults.md.
"""

import numpy as np

from .elements import BF16, FP16, Array
from .interactions import FILLS, Interaction, tile_in_memory
from .layouts import Placement, Tile
from .products import multiply_add
from .rules import LINE_BYTES, is_single_row, risks_clipping

_LANES = 16


def faults_of_load(tile: Tile, at: Placement, actual: Array, expected: Array) -> list[str]:
    return _clipping(tile, at, actual, expected, lost=0)


def faults_of_store(
    tile: Tile, at: Placement, actual: Array, expected: Array, guard: float
) -> list[str]:
    if at.extent is not None and is_single_row(tile) and tile.element.size == 2:
        message, lane = np.divmod(np.arange(tile.cols), _LANES)
        is_copied = (message % 2 == 0) | (lane == 0)
        is_right = _equal(actual, expected)[0]
        return ["checked-store-one-lane"] if is_right[is_copied].all() else []
    return _clipping(tile, at, actual, expected, lost=guard)


def faults_of_fill(tile: Tile, value: Array, actual: Array) -> list[str]:
    """For an accumulator that was seen through a mad."""
    if (tile.use, tile.element) != ("accumulator", FP16):
        return []
    return ["fill-half-accumulator"] if _equal(actual, value.view(BF16.dtype)).all() else []


def faults_of_stray_writes(
    tile: Tile, memory: str, sub_group_size: int, expected: Array, actual: Array, strays: Array
) -> list[str]:
    """`strays` are the cells outside the tile that a store wrote, in elements from its corner."""
    call = tile.rows, tile.layout, memory, sub_group_size
    is_affected = call == (1, "row_major", "local", 2 * _LANES)
    follow_the_row = strays.size and (strays // tile.cols == 1).all()
    is_described = follow_the_row and _equal(actual, expected).all()
    return ["single-row-overrun"] if is_affected and is_described else []


def faults_of_mad(
    interaction: Interaction, operands: tuple[Array, Array, Array], actual: Array, strays: Array
) -> list[str]:
    (a, b, c), product, route = operands, interaction.product, interaction.route("d")
    if strays.size:
        store = tile_in_memory(product, "d", route), route.memory, interaction.sub_group_size
        return faults_of_stray_writes(*store, multiply_add(a, b, c), actual, strays)
    if product.types[2] != FP16 or interaction.route("c").origin not in FILLS:
        return []
    misread = product.types[3].cast(multiply_add(a, b, c.view(BF16.dtype)))
    return ["fill-half-accumulator"] if _equal(actual, misread).all() else []


def faults_of_checked_fill(tile: Tile, value: Array, actual: Array, expected: Array) -> list[str]:
    if tile.element.per_word == 1:
        return []
    is_written, is_right = _written_by_checked_fill(tile), _equal(actual, expected)
    faults = [] if is_right[~is_written].all() else ["checked-fill-partial"]
    if tile.element.size == 1:
        is_plausible = _equal(actual, value) | (actual == 0)
        return faults if is_right[0, 0] and is_plausible[is_written].all() else []
    if faults:  # a NaN among the unwritten elements spreads to those that are summed with it
        is_written &= ~np.isnan(actual)
    if is_right[is_written].all():
        return faults
    holds_address = _holds_address(tile.element.cast(actual).view(np.uint16))
    # The compiler counts a B's rows in words, and so may zero a later row that is inside.
    may_be_zero = (expected == 0) | ((tile.use == "b") & (np.indices(tile.shape)[0] > 0))
    is_described = (holds_address | (may_be_zero & (actual == 0)))[is_written].all()
    return ["checked-fill-address", *faults] if is_described else []


def _holds_address(bits: Array) -> Array:
    """Work-item i has the 32-bit private address 2 * i. It gets word i of all those addresses."""
    lane = np.arange(bits.shape[1]) % _LANES
    is_low_word = lane % 2 == 0
    holds: Array = (bits == lane * is_low_word) | (bits == (lane + _LANES) * is_low_word)
    return holds


def _equal(actual: Array, expected: Array | float) -> Array:
    with np.errstate(invalid="ignore"):
        equal: Array = actual.astype(np.float64) == np.asarray(expected).astype(np.float64)
    return equal


def _clipping(tile: Tile, at: Placement, actual: Array, expected: Array, lost: float) -> list[str]:
    """`lost` is what an element outside the surface shows."""
    if not risks_clipping(tile, at):
        return []
    is_outside = _outside_the_surface(tile, at)
    if not np.where(is_outside, _equal(actual, lost), _equal(actual, expected)).all():
        return []
    return ["single-row-clipping" if is_single_row(tile) else "clipping"]


def _outside_the_surface(tile: Tile, at: Placement) -> Array:
    size = tile.element.size
    start = at.misalignment + (at.row_index * at.stride + at.col_index) * size
    into_row = tile.stored_positions()[1] * size
    is_in_halves = (tile.use, tile.shape, tile.layout) == ("a", (32, 32), "row_major")
    into_piece = into_row % (LINE_BYTES // 2 if is_in_halves else LINE_BYTES)
    width = LINE_BYTES if is_single_row(tile) else at.stride * size
    outside: Array = (start + into_row - into_piece) % LINE_BYTES + into_piece >= width
    return outside


def _written_by_checked_fill(tile: Tile) -> Array:
    """A work-item writes one element for each of its cells, though a cell may hold several."""
    if tile.use == "b":
        per_cell = tile.element.per_word
    else:
        per_cell = 2 if tile.use == "a" and tile.element.size == 1 else 1
    row, col = np.indices(tile.shape)
    is_in_strips = tile.use == "b" and tile.cols > _LANES  # which it holds one after another
    written: Array = col * per_cell < tile.cols if is_in_strips else row * per_cell < tile.rows
    return written

"""joint_matrix_fill and joint_matrix_fill_checked."""

from dataclasses import replace
from functools import partial

import numpy as np

from pyjm.testing import Device, KernelSource, assert_tile_equal, by_interpretation, for_each, rule

from .harness.compare import naming_known_faults
from .harness.cxx import placement_argument
from .harness.readback import Readback, ReadbackMemory
from .harness.values import distinct_values
from .oracle.compiler_faults import faults_of_checked_fill, faults_of_fill
from .oracle.elements import FP32, Array
from .oracle.layouts import Placement, Tile
from .reproducers.elementwise import checked_fill, fill
from .reproducers.marks import reproduced_by
from .specifications import INTEL, ONEAPI
from .sweeps.fills import checked_fills, fills


@rule("fill", f"{ONEAPI}, joint_matrix_fill")
@for_each(fills)
@reproduced_by(fill)
def test_fill_sets_every_element(
    device: Device, kernel: KernelSource, readback: Readback, value: float | None
) -> None:
    """Every element gets the value."""
    tile, element = readback.tile, readback.tile.element
    given = distinct_values(device.rng, element, 1) if value is None else element.cast([value])
    output = ReadbackMemory(device, readback)
    device.run(kernel, device.upload(given), *output.buffers)
    filled = output.read_tile()
    with naming_known_faults(partial(faults_of_fill, tile, given, filled)):
        assert_tile_equal(filled, np.full(tile.shape, given[0]), signed_zero=element == FP32)


@rule("fill-checked", f"{INTEL}, joint_matrix_fill_checked")
@for_each(checked_fills)
@reproduced_by(checked_fill)
def test_checked_fill_zeroes_what_is_outside(
    device: Device, kernel: KernelSource, readback: Readback, window: Placement
) -> None:
    """Elements inside `height` × `width` get the value, and the others 0."""
    tile = readback.tile
    given = distinct_values(device.rng, tile.element, 1)
    output = ReadbackMemory(device, readback)
    device.run(kernel, device.upload(given), *output.buffers, placement_argument(window))
    filled = output.read_tile()

    expected = np.full(tile.shape, given[0])
    expected[~window.inside(replace(tile, layout="row_major"))] = 0
    by_any_interpretation = expected
    if tile.use != "accumulator":
        # An ambiguous cell may be filled or zeroed, but can hold nothing else.
        is_allowed = _ambiguous_cells(tile, window) & ((filled == given[0]) | (filled == 0))
        by_any_interpretation = np.where(is_allowed, filled, expected)
    known_faults = partial(faults_of_checked_fill, tile, given, filled, by_any_interpretation)
    with naming_known_faults(known_faults):
        signed_zero = tile.element == FP32
        assert_tile_equal(filled, by_any_interpretation, signed_zero=signed_zero, note=window)
    with by_interpretation():
        assert_tile_equal(filled, expected, note=window)


def _ambiguous_cells(tile: Tile, window: Placement) -> Array:
    """Those that are inside the window by one way of counting, and outside it by another."""
    assert window.extent is not None
    height, width = window.extent
    logical_row, logical_col = np.indices(tile.shape)
    stored_row, stored_col = tile.stored_positions()
    ways_of_counting = [
        (logical_row, logical_col),  # in logical elements, as we do
        (stored_row, stored_col),  # in storage
        (stored_row, stored_col // tile.element.per_word),  # in words of storage
    ]
    inside = [
        (window.row_index + row < height) & (window.col_index + col < width)
        for row, col in ways_of_counting
    ]
    ambiguous: Array = np.any(inside, axis=0) & ~np.all(inside, axis=0)
    return ambiguous

"""joint_matrix_apply: on one tile, on two, and with coordinates.

The functions that are applied are in kernels/suite/elementwise.hpp. Applied twice to an element, or
never, each gives another result.
"""

import numpy as np

from pyjm.testing import (
    Device,
    KernelSource,
    Mismatch,
    assert_tile_equal,
    by_interpretation,
    for_each,
    rule,
)

from .harness.compare import assert_same_values, bits_of
from .harness.memory import AlignedTiles
from .harness.readback import Readback, ReadbackMemory
from .harness.values import distinct_tiles, small_integers
from .reproducers.elementwise import apply_to_one, apply_to_two, apply_with_coordinates
from .reproducers.marks import reproduced_by
from .specifications import INTEL, ONEAPI
from .sweeps.applies import applies_on_one_tile, applies_on_two_tiles, applies_with_coordinates

LARGEST_INPUT = 40  # three times this, and 1, is exact in every type


@rule("apply", f"{ONEAPI}, joint_matrix_apply")
@for_each(applies_on_one_tile)
@reproduced_by(apply_to_one)
def test_apply_visits_each_element_once(
    device: Device, kernel: KernelSource, readback: Readback
) -> None:
    """The function gets each element once, and may change it."""
    tile = readback.tile
    x = small_integers(device.rng, tile.element, tile.shape, LARGEST_INPUT)
    output = ReadbackMemory(device, readback)
    device.run(kernel, AlignedTiles(device, tile, x).buffer, *output.buffers)
    assert_tile_equal(output.read_tile(), 2 * x.astype(np.float64) + 1)


@rule("apply-two", f"{ONEAPI}, joint_matrix_apply on two tiles")
@for_each(applies_on_two_tiles)
@reproduced_by(apply_to_two)
def test_apply_pairs_the_elements_of_two_tiles(
    device: Device, kernel: KernelSource, readbacks: tuple[Readback, Readback]
) -> None:
    """The function gets the two elements of each position once, and may change both."""
    first, second = (readback.tile for readback in readbacks)
    x = small_integers(device.rng, first.element, first.shape, LARGEST_INPUT)
    y = small_integers(device.rng, second.element, second.shape, LARGEST_INPUT)
    inputs = AlignedTiles(device, first, x).buffer, AlignedTiles(device, second, y).buffer
    x_output, y_output = (ReadbackMemory(device, readback) for readback in readbacks)
    device.run(kernel, *inputs, *x_output.buffers, *y_output.buffers)

    x, y = x.astype(np.float64), y.astype(np.float64)
    new_x, new_y = x_output.read_tile().astype(np.float64), y_output.read_tile().astype(np.float64)
    if device.case.interpretation:
        # However the elements are paired, each meets one element of the other tile.
        assert_same_values(new_x - 2 * x, y, note="They are what the first tile's elements met.")
        assert_same_values(new_y - 2 * y - 1, x, note="They are what the second tile's met.")
    with by_interpretation():
        assert_tile_equal(new_x, 2 * x + y, note="This is the first tile.")
        assert_tile_equal(new_y, x + 2 * y + 1, note="This is the second tile.")


@rule("apply-coordinates", f"{INTEL}, joint_matrix_apply with coordinates")
@for_each(applies_with_coordinates)
@reproduced_by(apply_with_coordinates)
def test_apply_gives_each_element_its_coordinates(
    device: Device, kernel: KernelSource, readback: Readback
) -> None:
    """The function gets each element with its logical row and column in the tile.

    It swaps the element with the entry of a table at those coordinates. The table's extra, last
    entry takes any element whose coordinates lie outside the tile.
    """
    tile = readback.tile
    for guard, values in distinct_tiles(device.rng, tile.element, (2 * tile.rows, tile.cols)):
        in_tile, in_table = np.split(values, 2)
        table_before = np.append(in_table, guard)
        table, output = device.upload(table_before), ReadbackMemory(device, readback)
        device.run(kernel, AlignedTiles(device, tile, in_tile).buffer, table, *output.buffers)

        table_after = table.read()
        if bits_of(table_after)[-1] != bits_of(table_before)[-1]:
            raise Mismatch(f"the function got coordinates outside the {tile.rows}×{tile.cols} tile")
        note = "These are the values that the function got, at the coordinates that it got."
        assert_tile_equal(table_after[:-1].reshape(tile.shape), in_tile, note=note)
        note = "This is the tile, after the function wrote to it."
        assert_tile_equal(output.read_tile(), in_table, note=note)

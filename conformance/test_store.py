"""joint_matrix_store, in its regular, offset and checked forms.

Each test stores a tile of distinct values into a matrix of guard cells. `assert_stored` looks at
the tile's cells, and at those above, below, beside and between its rows.
"""

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_moves_the_tile,
    assert_stored,
    first_without_ambiguity,
)
from .harness.memory import GuardedMatrix
from .harness.values import distinct_tiles
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .specifications import INTEL, ONEAPI
from .sweeps.loads_and_stores import loads_and_stores


@rule("store", f"{ONEAPI}, joint_matrix_store")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_store_writes_the_accumulator(device: Device, access: Access, at: Placement) -> None:
    """A store writes an accumulator's rows, or columns, `stride` elements apart, and no more."""
    tile = access.tile
    for guard, values in distinct_tiles(device.rng, tile.element, tile.shape):
        matrix = GuardedMatrix(device, tile, at, guard)
        access.store(device, values, matrix)
        assert_stored(access, matrix, values)


@rule("store-operand", f"{INTEL}, joint_matrix_store")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_store_writes_an_a_or_a_b(device: Device, access: Access, at: Placement) -> None:
    """A and B can be stored too, in the layout of their type."""
    assert_moves_the_tile(device, access, at)


@rule("store-offset", f"{ONEAPI} and {INTEL}, joint_matrix_store with row_index and col_index")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_store_writes_the_tile_at_the_offset(device: Device, access: Access, at: Placement) -> None:
    """The tile is written at `base + row_index * stride + col_index`, and nothing else is."""
    tile = access.tile
    for guard, values in distinct_tiles(device.rng, tile.element, tile.shape):
        matrix = GuardedMatrix(device, tile, at, guard)
        access.store(device, values, matrix)
        assert_stored(access, matrix, values)


@rule("store-checked", f"{INTEL}, joint_matrix_store_checked")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_checked_store_writes_nothing_outside(
    device: Device, access: Access, at: Placement
) -> None:
    """Elements outside `height` × `width` are not written."""
    assert_moves_the_tile(device, access, at)

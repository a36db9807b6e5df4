"""joint_matrix_load, in its regular, offset and checked forms.

Each test writes a tile of distinct values among guard cells, so a wrong address cannot give a right
value. `at` holds the stride, the indices and the alignment.
"""

import numpy as np

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_loaded,
    first_without_ambiguity,
)
from .harness.memory import GuardedMatrix
from .harness.values import distinct_tiles
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .specifications import INTEL, ONEAPI
from .sweeps.loads_and_stores import loads_and_stores


@rule("load", f"{ONEAPI}, joint_matrix_load")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_load_fills_the_tile(device: Device, access: Access, at: Placement) -> None:
    """A load fills the tile from rows, or columns, that lie `stride` elements apart."""
    tile = access.tile
    for guard, values in distinct_tiles(device.rng, tile.element, tile.shape):
        matrix = GuardedMatrix(device, tile, at, guard, values)
        loaded = access.load(device, matrix)
        assert_loaded(loaded, values, matrix)


@rule("load-offset", f"{ONEAPI}, joint_matrix_load with row_index and col_index")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_load_reads_the_tile_at_the_offset(device: Device, access: Access, at: Placement) -> None:
    """The tile is read from `base + row_index * stride + col_index`."""
    tile = access.tile
    for guard, values in distinct_tiles(device.rng, tile.element, tile.shape):
        matrix = GuardedMatrix(device, tile, at, guard, values)
        loaded = access.load(device, matrix)
        assert_loaded(loaded, values, matrix)


@rule("load-checked", f"{INTEL}, joint_matrix_load_checked")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_checked_load_reads_zeros_outside(device: Device, access: Access, at: Placement) -> None:
    """Elements outside `height` × `width` read as 0."""
    tile = access.tile
    for guard, values in distinct_tiles(device.rng, tile.element, tile.shape):
        matrix = GuardedMatrix(device, tile, at, guard, values)
        loaded = access.load(device, matrix)
        assert_loaded(loaded, np.where(at.inside(tile), values, 0), matrix)

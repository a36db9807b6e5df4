"""The test function that the probe's workers run. pytest does not look for a file of this name."""

import numpy as np

from pyjm.testing import Case, Device, for_each

from ..harness.accesses import assert_loaded, assert_stored
from ..harness.memory import GuardedMatrix
from ..harness.values import distinct_tiles
from ..oracle.combinations import ENGINES
from ..oracle.elements import Array
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from ..sweeps.sweep import Entries, Sweep
from .boundaries import Probe, probes_of

LEVEL = "probe"  # which neither `pyjm conform` nor pytest accepts


def probes(arch: str, level: str) -> Entries:
    if level != LEVEL:
        raise ValueError("these accesses are illegal, and only `pyjm probe` runs them.")
    return [
        Case(probe.id, {"probe": probe}, kernel=probe.access.kernel)
        for probe in probes_of(Sweep(ENGINES[arch], quick=False))
    ]


def margin_for(tile: Tile, at: Placement) -> int:
    """Elements of guarded memory on each side, so that a device may misread the arguments.

    It may round the pointer, and round, truncate or negate the stride. It may also do one of these:
    count the stride in words, exchange the indices, or take the tile for transposed or unpacked.
    """
    stride = round_up(tile.element, max(at.stride, *tile.stored_shape), LINE_BYTES)
    stored_rows = tile.stored_shape[0]
    rows = max(
        (at.row_index + stored_rows) * tile.element.per_word,
        at.col_index + stored_rows,
        at.row_index + max(tile.shape),
    )
    cols = max(at.row_index, at.col_index) + max(*tile.shape, *tile.stored_shape)
    return rows * stride + (cols + LINE_BYTES) * tile.element.per_word


def _equal_where_rows_overlap(values: Array, tile: Tile, at: Placement) -> Array:
    """Then a store has one right result, in whatever order it writes its rows."""
    _, first, shared = np.unique(at.offsets(tile), return_index=True, return_inverse=True)
    equalised: Array = values.reshape(-1)[first[shared]].reshape(tile.shape)
    return equalised


@for_each(probes)
def test_the_access_does_what_its_arguments_say(device: Device, probe: Probe) -> None:
    """It moves the elements that the address arithmetic names, and no others, rules or no rules."""
    access, tile, at = probe.access, probe.access.tile, probe.at
    margin = margin_for(tile, at)
    for guard, distinct in distinct_tiles(device.rng, tile.element, tile.shape):
        values = _equal_where_rows_overlap(distinct, tile, at)
        if access.direction == "load":
            matrix = GuardedMatrix(device, tile, at, guard, values, margin=margin)
            assert_loaded(access.load(device, matrix), np.where(matrix.inside, values, 0), matrix)
        else:
            matrix = GuardedMatrix(device, tile, at, guard, margin=margin)
            access.store(device, values, matrix)
            assert_stored(access, matrix, values)

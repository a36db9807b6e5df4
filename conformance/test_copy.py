"""joint_matrix_copy: between equal tiles, and across types, uses and layouts."""

from pyjm.testing import Device, KernelSource, assert_tile_equal, by_interpretation, for_each, rule

from .harness.compare import assert_same_values
from .harness.memory import AlignedTiles
from .harness.readback import Readback, ReadbackMemory
from .oracle.layouts import Tile
from .reproducers.elementwise import copy
from .reproducers.marks import reproduced_by
from .specifications import ONEAPI
from .sweeps.copies import MakeInputs, copies


@rule("copy", f"{ONEAPI}, joint_matrix_copy")
@for_each(copies)
@reproduced_by(copy)
def test_copy_keeps_each_element_in_its_position(
    device: Device, kernel: KernelSource, source: Tile, readback: Readback, make_inputs: MakeInputs
) -> None:
    """Each element goes to the same position of a tile whose type, use and layout may differ."""
    dest = readback.tile
    for values in make_inputs(device.rng, source, dest):
        output = ReadbackMemory(device, readback)
        device.run(kernel, AlignedTiles(device, source, values).buffer, *output.buffers)
        copied, expected = output.read_tile(), dest.element.cast(values)
        if device.case.interpretation:
            # Pairing the elements in another way would move values, but not change them.
            assert_same_values(copied, expected)
        with by_interpretation():
            assert_tile_equal(copied, expected)

"""joint_matrix_mad where its factors meet: types, shapes, layouts, forms, memories and origins.

test_mad.py varies one factor at a time. Here every legal pair of their values occurs in some case.
"""

from pyjm.testing import Device, assert_tile_equal, for_each, rule

from .harness.compare import naming_known_faults
from .harness.interactions import RoutedMad
from .oracle.compiler_faults import faults_of_mad
from .oracle.products import multiply_add
from .reproducers.interactions import routed_mad
from .reproducers.marks import reproduced_by
from .sweeps.interactions import interactions, operands_of


@rule("mad")
@for_each(interactions)
@reproduced_by(routed_mad)
def test_mad_takes_its_operands_from_anywhere(device: Device, mad: RoutedMad) -> None:
    """D = A·B + C, wherever each operand comes from and wherever D goes."""
    a, b, c = operands_of(device.rng, mad.interaction)
    d = mad.run(device, a, b, c)
    with naming_known_faults(lambda: faults_of_mad(mad.interaction, (a, b, c), *d.inspect())):
        assert_tile_equal(d.read_tile(), multiply_add(a, b, c))

"""Legal accesses that Intel's graphics compiler is expected to get wrong.

Every other module avoids them, so that on such a device these cases alone fail.
"""

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_moves_the_tile,
    first_without_ambiguity,
)
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .specifications import RESTRICTIONS
from .sweeps.special_accesses import (
    accesses_that_risk_clipping,
)


@rule("clipping", RESTRICTIONS)
@for_each(accesses_that_risk_clipping)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_a_row_may_end_past_a_stride_from_its_line(
    device: Device, access: Access, at: Placement
) -> None:
    """An access that meets every rule moves the whole tile, even if a row's start within its
    64-byte line and the row's length add up to more than the stride.
    """
    assert_moves_the_tile(device, access, at)


@rule("single-row", RESTRICTIONS)
@for_each(accesses_that_risk_clipping)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_a_single_row_needs_no_extra_alignment(
    device: Device, access: Access, at: Placement
) -> None:
    """A 1×64 accumulator needs no more alignment than any other tile does."""
    assert_moves_the_tile(device, access, at)

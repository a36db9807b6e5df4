"""joint_matrix_prefetch. It is a hint, so all that can be asked is that a load still works."""

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_moves_the_tile,
)
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .specifications import ONEAPI
from .sweeps.special_accesses import (
    prefetched_loads,
)


@rule("prefetch", f"{ONEAPI}, joint_matrix_prefetch")
@for_each(prefetched_loads)
@reproduced_by(load_or_store)
def test_a_load_works_after_a_prefetch(device: Device, access: Access, at: Placement) -> None:
    """A prefetch, to any cache level, changes no result."""
    assert_moves_the_tile(device, access, at)

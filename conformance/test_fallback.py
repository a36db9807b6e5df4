"""pyjm's own loads and stores, for strides and addresses that hardware refuses."""

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_moves_the_tile,
)
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .sweeps.special_accesses import (
    fallback_accesses,
)


@rule("load-fallback", "pyjm, joint_matrix_load_fallback")
@for_each(fallback_accesses)
@reproduced_by(load_or_store)
def test_fallback_load_takes_any_placement(device: Device, access: Access, at: Placement) -> None:
    """As a checked load, at any stride and alignment."""
    assert_moves_the_tile(device, access, at)


@rule("store-fallback", "pyjm, joint_matrix_store_fallback")
@for_each(fallback_accesses)
@reproduced_by(load_or_store)
def test_fallback_store_takes_any_placement(device: Device, access: Access, at: Placement) -> None:
    """As a checked store, at any stride and alignment."""
    assert_moves_the_tile(device, access, at)

"""What loads and stores share: the packed layout, 64-bit offsets, and kinds of pointer."""

from pyjm.testing import Device, for_each, rule

from .harness.accesses import (
    Access,
    assert_moves_the_tile,
    first_without_ambiguity,
)
from .oracle.layouts import Placement
from .reproducers.accesses import load_or_store
from .reproducers.marks import reproduced_by
from .specifications import INTEL, ONEAPI
from .sweeps.loads_and_stores import annotated_accesses, loads_and_stores


@rule("packed-layout", f"{INTEL}, layout::ext_intel_packed")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_packed_b_has_rows_in_each_word(device: Device, access: Access, at: Placement) -> None:
    """A 32-bit word of a packed B holds vertical neighbours; `stride` is between packed rows."""
    assert_moves_the_tile(device, access, at)


@rule("wide-offset", f"{ONEAPI} and {INTEL}, the forms with row_index and col_index")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_a_tile_may_lie_far_into_its_buffer(device: Device, access: Access, at: Placement) -> None:
    """Indices and strides are `size_t`: a tile may lie any distance into its buffer."""
    assert_moves_the_tile(device, access, at)


@rule("annotated-ptr", f"{ONEAPI} and {INTEL}, the annotated_ptr overloads")
@for_each(annotated_accesses)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_an_annotated_ptr_serves_as_the_pointer(
    device: Device, access: Access, at: Placement
) -> None:
    """Every load and store takes an `annotated_ptr` in place of a `multi_ptr`."""
    assert_moves_the_tile(device, access, at)

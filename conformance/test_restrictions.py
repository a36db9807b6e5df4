"""The restrictions of each architecture: accesses that are only just legal must work.

No illegal access is run, because what it would do is undefined. test_verdicts.py checks that pyjm
refuses those. sweeps/placements.py has the strides, indices and alignments.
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
from .specifications import INTEL, RESTRICTIONS
from .sweeps.loads_and_stores import loads_and_stores


@rule("stride-multiple", RESTRICTIONS)
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_stride_may_be_any_multiple_of_8_bytes(
    device: Device, access: Access, at: Placement
) -> None:
    """On PVC and its successors a stride is a multiple of 8 bytes, and any such works."""
    assert_moves_the_tile(device, access, at)


@rule("stride-max", RESTRICTIONS)
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_stride_may_reach_its_limit(device: Device, access: Access, at: Placement) -> None:
    """On PVC and its successors a stride is at most 2^24 bytes; exactly that is legal."""
    assert_moves_the_tile(device, access, at)


@rule("base-alignment", RESTRICTIONS)
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_pointer_needs_only_4_byte_alignment(device: Device, access: Access, at: Placement) -> None:
    """On PVC and its successors the pointer is aligned to 4 bytes, and needs no more."""
    assert_moves_the_tile(device, access, at)


@rule("row-index", RESTRICTIONS)
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_row_index_may_be_any_whole_word(device: Device, access: Access, at: Placement) -> None:
    """On PVC and its successors `row_index` is a multiple of the elements in a word."""
    assert_moves_the_tile(device, access, at)


@rule("column-index", f"{RESTRICTIONS}; SPV_INTEL_2d_block_io")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_col_index_may_be_any_whole_word(device: Device, access: Access, at: Placement) -> None:
    """A tile starts at a whole word, so `col_index` is a multiple of the elements in one."""
    assert_moves_the_tile(device, access, at)


@rule("width-multiple", f"{INTEL}, restrictions of the checked forms")
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
def test_width_may_be_any_whole_words(device: Device, access: Access, at: Placement) -> None:
    """`width` is a multiple of the elements in a word, and any such works."""
    assert_moves_the_tile(device, access, at)


@rule("unrestricted", RESTRICTIONS)
@for_each(loads_and_stores)
@reproduced_by(load_or_store)
@first_without_ambiguity
def test_other_engines_take_any_placement(device: Device, access: Access, at: Placement) -> None:
    """DG2 and AMX have no rule for strides, addresses or rows."""
    assert_moves_the_tile(device, access, at)

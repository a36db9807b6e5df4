"""A case that rests on an interpretation, or meets a known fault, excuses no other wrong result.

The real kernels run, and their arguments or results are changed on the way.
"""

import struct

import numpy as np
import pytest
from single_cases import cases_by_id, run_case

from pyjm._testing.failures import InterpretationMismatch
from pyjm.conformance.harness.memory import GuardedMatrix
from pyjm.conformance.harness.readback import ReadbackMemory
from pyjm.conformance.harness.scans import ScanKernel
from pyjm.testing import KnownFault, Mismatch

FILL_A = "fill.checked.a.bf16.8x16.row_major.sg16"
FILL_B = "fill.checked.b.int8.32x16.packed.sg16"
ZEROS = "mad.bf16_bf16_fp32_fp32.8x16x16.row_major-packed.regular.global.sg16.signed_zero"
COPY = "copy.type.a.int8.1x32.row_major.to.a.bf16.1x32.row_major.sg16.exact"
APPLY = "apply.two.a.bf16.1x32.row_major.with_int8.sg16"
COLUMN_MAJOR = "load.a.bf16.8x16.col_major.offset.global.sg16.both"
ODD_ROW = "load.a.bf16.8x16.row_major.offset.global.sg16.odd_row"
SCAN = "scan.joint.work_group.plus.int32.1d.sg32.64.inclusive"


@pytest.fixture(scope="module")
def failure_of(target):
    """The class of a case's failure. Its kernels share a build where they can."""
    ids = f"{FILL_A}.corner", f"{FILL_B}.corner", ZEROS, COPY, APPLY, COLUMN_MAJOR, ODD_ROW
    shared = [cases_by_id("full")[case_id].kernel for case_id in ids]

    def failure_of(case_id, change_arguments=lambda arguments: arguments):
        try:
            run_case(
                case_id, target, "full", shared_build=shared, change_arguments=change_arguments
            )
        except Mismatch as mismatch:
            return type(mismatch)
        return None

    return failure_of


def change_results(monkeypatch, owner, change):
    read = owner.read_tile
    monkeypatch.setattr(owner, "read_tile", lambda self: change(read(self).copy()))


def setting(row, col, value):
    def change(tile):
        tile[row, col] = value(tile)
        return tile

    return change


def garbage(tile):
    return 12345


def zero(tile):
    return 0


def filled(tile):
    return tile[0, 0]


@pytest.mark.parametrize(
    ("case_id", "change", "failure"),
    [
        (f"{FILL_A}.corner", setting(0, 1, filled), None),
        (f"{FILL_A}.inside", setting(7, 15, garbage), Mismatch),
        (f"{FILL_A}.corner", setting(0, 1, zero), Mismatch),  # inside by every reading
        (f"{FILL_A}.corner", setting(7, 0, filled), Mismatch),  # outside by every reading
        (
            f"{FILL_A}.corner",
            setting(0, 15, filled),
            InterpretationMismatch,
        ),  # inside, counted in words
        (f"{FILL_A}.corner", setting(0, 15, garbage), Mismatch),
        (
            f"{FILL_B}.corner",
            setting(31, 0, filled),
            InterpretationMismatch,
        ),  # inside, in packed rows
        (f"{FILL_B}.corner", setting(0, 1, zero), Mismatch),
        (COPY, np.fliplr, InterpretationMismatch),
        (COPY, setting(0, 3, garbage), Mismatch),
        (APPLY, setting(0, 3, garbage), Mismatch),
    ],
)
def test_only_a_doubtful_cell_is_excused(failure_of, monkeypatch, case_id, change, failure):
    change_results(monkeypatch, ReadbackMemory, change)
    assert failure_of(case_id) is failure


def test_an_apply_that_pairs_other_elements_is_excused(failure_of, monkeypatch):
    x, y = inputs = np.arange(32.0)[None], np.arange(32.0)[None] % 7
    given, seen = iter(inputs), iter([2 * x + np.fliplr(y), np.fliplr(x) + 2 * y + 1])
    monkeypatch.setattr(
        "pyjm.conformance.test_apply.small_integers", lambda *arguments: next(given)
    )
    change_results(monkeypatch, ReadbackMemory, lambda tile: next(seen))
    assert failure_of(APPLY) is InterpretationMismatch


@pytest.mark.parametrize(
    ("change", "failure"), [(np.abs, InterpretationMismatch), (setting(0, 0, garbage), Mismatch)]
)
def test_only_the_sign_of_a_zero_is_excused(failure_of, monkeypatch, change, failure):
    change_results(monkeypatch, GuardedMatrix, change)
    assert failure_of(ZEROS) is failure


@pytest.mark.parametrize("case_id", [COLUMN_MAJOR, ODD_ROW])
def test_an_access_is_excused_only_if_it_works_without_its_indices(
    failure_of, monkeypatch, case_id
):
    def ignore_the_row(arguments):
        *pointers, placement = arguments
        start, size, stride, _, *rest = struct.unpack("=7Q", placement)
        return [*pointers, struct.pack("=7Q", start, size, stride, 0, *rest)]

    assert failure_of(case_id) is None
    assert failure_of(case_id, ignore_the_row) is InterpretationMismatch
    change_results(monkeypatch, ReadbackMemory, setting(0, 0, garbage))
    assert failure_of(case_id) is Mismatch


@pytest.mark.parametrize(("slot", "failure"), [(64, KnownFault), (63, Mismatch), (-1, Mismatch)])
def test_the_broadcast_fault_excuses_only_results_that_depend_on_a_carry(
    failure_of, monkeypatch, slot, failure
):
    def run(self, device, launch, scan, inputs, real=ScanKernel.run):
        table = real(self, device, launch, scan, inputs)
        if inputs.shape[1] > launch.items:
            table.values[0, 0, slot] += 1000
        return table

    monkeypatch.setattr(ScanKernel, "run", run)
    assert failure_of(SCAN) is failure

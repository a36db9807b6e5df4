"""tools/mutation.py: its faults still fit the headers, and it counts only real catches."""

from fnmatch import fnmatchcase

import mutation
import pytest
from mutation_faults import FAULTS, Fault
from mutation_native_faults import MATMUL_FAULTS, NATIVE_FAULTS
from mutation_products import PRODUCTS
from mutation_trial import is_fault_of_the_kernel

SUSPECTS = "mad.int8_int8_int32_int32.8x*"


def test_every_fault_changes_one_place_and_has_suspects():
    ids = [case.id for case in mutation.deciding_cases()]
    assert len(FAULTS) >= 40
    assert len(NATIVE_FAULTS) >= 25
    assert len({fault.name for fault in mutation.ALL_FAULTS}) == len(mutation.ALL_FAULTS)
    for fault in mutation.ALL_FAULTS:
        assert mutation.mutated_text(fault) != fault.path(mutation.SYCL_SRC).read_text()
        names = PRODUCTS if fault in MATMUL_FAULTS else ids
        assert any(fnmatchcase(name, fault.suspects) for name in names), fault.name


@pytest.mark.parametrize(
    ("new", "kind"),
    [("k + 1 < K;", "wrong"), ("k < no_such_name;", "broken"), ("K > k;", "passed")],
)
def test_only_a_fault_that_compiles_and_shows_is_caught(new, kind):
    fault = Fault("trial", "backend/portable/mad.hpp", "k < K;", new, SUSPECTS)
    cases = [case for case in mutation.deciding_cases() if fnmatchcase(case.id, SUSPECTS)]
    outcome = mutation.try_fault(fault, mutation.SYCL_SRC, cases)
    assert (outcome.kind, outcome.is_catch) == (kind, kind == "wrong")


def test_what_the_simulator_lacks_is_no_catch():
    def stopped(cause):
        return RuntimeError(f"The driver's last message: fault in kernel k: {cause}")

    assert is_fault_of_the_kernel(stopped("a read of 2 bytes lies outside every allocation"))
    assert not is_fault_of_the_kernel(stopped("the simulator lacks a 2D message of that kind"))
    assert not is_fault_of_the_kernel(RuntimeError("UR_RESULT_ERROR_OUT_OF_RESOURCES"))

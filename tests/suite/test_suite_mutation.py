"""tools/mutation.py: its faults still fit the headers, and it counts only real catches."""

from fnmatch import fnmatchcase

import pytest

pytest.importorskip("dpctl", reason="Intel's SYCL runtime needs x86-64 Linux")

import mutation
from mutation_faults import FAULTS, Fault

SUSPECTS = "mad.int8_int8_int32_int32.8x*"


def test_every_fault_changes_one_place_and_has_suspects():
    ids = [case.id for case in mutation.deciding_cases()]
    assert len({fault.name for fault in FAULTS}) == len(FAULTS) >= 40
    for fault in FAULTS:
        original = (mutation.SYCL_SRC / "include" / "pyjm" / fault.header).read_text()
        assert mutation.mutated_text(fault) != original
        assert any(fnmatchcase(name, fault.suspects) for name in ids), fault.name


@pytest.mark.parametrize(
    ("new", "kind"),
    [("k + 1 < K;", "wrong"), ("k < no_such_name;", "broken"), ("K > k;", "passed")],
)
def test_only_a_fault_that_compiles_and_shows_is_caught(new, kind):
    fault = Fault("trial", "backend/portable/mad.hpp", "k < K;", new, SUSPECTS)
    cases = [case for case in mutation.deciding_cases() if fnmatchcase(case.id, SUSPECTS)]
    outcome = mutation.try_fault(fault, mutation.SYCL_SRC, cases)
    assert (outcome.kind, outcome.is_catch) == (kind, kind == "wrong")

"""The catalogue's promises, and the sweep's completeness."""

import hashlib
import re
import subprocess
import sys
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

import pytest
from single_cases import suite

from pyjm._hardware.operation import MadOperation
from pyjm._hardware.profiles import PROFILES
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.rules import broken_rules, risks_clipping
from pyjm.conformance.specifications import NAMES_IN_REPORTS

ROOT = Path(__file__).parents[2]
ARCHS = ("pvc", "dg2", "spr", "dmr")
# Patterns for the IDs that release 0.1 did not have.
ADDED_SINCE = ("generated.*", "interactions.*", "sequences.*")
ADDED_SINCE += ("store.*.1x*.row_major.regular.local.sg32.*",)


def cases(arch, level):
    return suite(arch, level).cases


@pytest.mark.parametrize("arch", ARCHS)
def test_ids_are_unique_and_selectable_and_quick_is_a_subset(arch):
    full = {case.id: case for case in cases(arch, "full")}
    assert len(full) == len(cases(arch, "full"))
    assert [name for name in full if not re.fullmatch(r"[a-z0-9_.-]+", name)] == []
    assert all(full[case.id] == case for case in cases(arch, "quick"))
    modules = [{case.id.split(".")[0] for case in cases(arch, each)} for each in ("quick", "full")]
    assert modules[1] - modules[0] <= {"fallback"} if arch != "pvc" else modules[0] == modules[1]


@pytest.mark.parametrize("arch", ARCHS)
def test_a_kernel_name_stands_for_one_kernel(arch):
    kernels = {case.kernel for case in cases(arch, "full") if case.kernel}
    assert len({kernel.name for kernel in kernels}) == len(kernels)


@pytest.mark.parametrize(("level", "digest"), [("quick", "ccd0f1e5d342"), ("full", "c7fc03629199")])
def test_the_ids_are_those_of_release_0_1(level, digest):
    """Users' files name them. If you add cases, extend ADDED_SINCE, and keep the digest."""
    ids = [case.id for case in cases("pvc", level)]
    released = [name for name in ids if not any(fnmatchcase(name, new) for new in ADDED_SINCE)]
    listing = "".join(f"{name}\n" for name in released)
    assert hashlib.sha256(listing.encode()).hexdigest().startswith(digest)


def test_every_case_cites_a_rule_and_every_rule_has_a_quick_case():
    rules = set(suite("pvc", "quick").citations)
    assert {case.rule for arch in ARCHS for case in cases(arch, "full")} == rules
    quick = {case.rule for arch in ARCHS for case in cases(arch, "quick")}
    assert rules - quick == {"single-row"}


def test_every_test_has_a_case_and_every_rule_its_wording():
    tests = suite("pvc", "full").tests.values()
    used = {test for arch in ARCHS for test in suite(arch, "full").test_by_case_id.values()}
    assert used == set(tests)
    assert all(test.wording.endswith(".") for test in tests)


def test_a_rule_with_two_names_is_known_by_both():
    from pyjm._rules.wording import Rule

    in_reports = set(suite("pvc", "quick").citations)
    assert set(NAMES_IN_REPORTS) <= set(Rule) - in_reports
    assert set(NAMES_IN_REPORTS.values()) <= in_reports - set(Rule)


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("module", ["load", "store", "mad", "scan"])
def test_each_cell_has_a_case_or_a_reason(arch, module):
    def own(cells):
        return {cell for cell in cells if cell[0].startswith(f"{module}: ")}

    filled = own(case.cell for case in cases(arch, "full"))
    empty = own(suite(arch, "full").empty_cells)
    assert not filled & empty
    rows, columns = (set(side) for side in zip(*filled | empty, strict=True))
    # Only an 8- or 16-bit B has a packed layout at all.
    can_pack = re.compile(r"(load|store): b (bf16|fp16|u?int8)|mad: (?!tf32)")
    grid = {
        (row, column)
        for row, column in product(rows, columns)
        if "packed" not in column or can_pack.match(row)
    }
    assert filled | empty == grid


def test_every_pvc_combination_is_multiplied_in_every_shape_at_both_sizes():
    table = PROFILES["pvc"].combinations
    wanted = {
        MadOperation((row.a, row.b, row.c, row.d), shape, size)
        for row in table
        for shape in product(row.m.sizes, row.n.sizes, row.k.sizes)
        for size in (16, 32)
    }
    found = {case.kernel.calls[0] for case in cases("pvc", "full") if case.id[:4] == "mad."}
    assert len(table) == 53
    assert found == wanted


def _accesses(arch):
    for case in cases(arch, "full"):
        if (access := case.arguments.get("access")) and access.form != "fallback":
            yield case, access.tile, case.arguments["at"]


@pytest.mark.parametrize("arch", ARCHS)
def test_no_illegal_access_is_run(arch):
    checked = 0
    for case, tile, at in _accesses(arch):
        excused = {"row-alignment"} if case.interpretation else set()
        assert broken_rules(tile, at, ENGINES[arch].has_block_io) <= excused, case.id
        assert at.extent or at.col_index + tile.stored_shape[1] <= at.stride, case.id
        checked += 1
    assert checked > 3000


def test_only_the_clipping_module_risks_clipping():
    assert any(case.id.startswith("clipping.") for case, _, _ in _accesses("pvc"))
    for case, tile, at in _accesses("pvc"):
        assert risks_clipping(tile, at) == case.id.startswith("clipping."), case.id


def test_every_intel_profile_has_an_engine():
    assert set(ENGINES) == {name for name, each in PROFILES.items() if each.family != "nvidia"}


def test_other_profiles_are_refused():
    with pytest.raises(ValueError, match="no cases for sm_80; it covers pvc"):
        cases("sm_80", "quick")


def test_the_coverage_page_is_current():
    command = [sys.executable, ROOT / "tools" / "coverage_page.py"]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    assert printed == (ROOT / "docs" / "coverage.md").read_text(encoding="utf-8"), (
        "run: python tools/coverage_page.py > docs/coverage.md"
    )

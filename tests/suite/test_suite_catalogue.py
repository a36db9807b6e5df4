"""The catalogue's promises, and the sweep's completeness."""

import hashlib
import re
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path

import pytest

pytest.importorskip("dpctl", reason="Intel's SYCL runtime needs x86-64 Linux")

from pyjm._hardware.operation import MadOperation
from pyjm._hardware.profiles import PROFILES
from pyjm.conformance.citations import RULES
from pyjm.conformance.harness.accesses import Access
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.layouts import Placement
from pyjm.conformance.oracle.rules import broken_rules, risks_clipping
from pyjm.conformance.plugin import catalogue

ROOT = Path(__file__).parents[2]
ARCHS = ("pvc", "dg2", "spr", "dmr")
cases = cache(catalogue.cases)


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
    """Users' files name them. If you add cases, leave those out here, and keep the digest."""
    listing = "".join(f"{case.id}\n" for case in cases("pvc", level))
    assert hashlib.sha256(listing.encode()).hexdigest().startswith(digest)


def test_every_case_cites_a_rule_and_every_rule_has_a_quick_case():
    assert {case.rule for arch in ARCHS for case in cases(arch, "full")} == set(RULES)
    quick = {case.rule for arch in ARCHS for case in cases(arch, "quick")}
    assert set(RULES) - quick == {"single-row"}


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("module", ["load", "store", "mad", "scan"])
def test_each_cell_has_a_case_or_a_reason(arch, module):
    def own(cells):
        return {cell for cell in cells if cell[0].startswith(f"{module}: ")}

    filled, empty = own(case.cell for case in cases(arch, "full")), own(_empty_cells(arch))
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


_empty_cells = cache(catalogue.empty_cells)


def test_every_pvc_combination_is_multiplied_in_every_shape_at_both_sizes():
    table = PROFILES["pvc"].combinations
    wanted = {
        MadOperation((row.a, row.b, row.c, row.d), shape, size)
        for row in table
        for shape in product(row.m.sizes, row.n.sizes, row.k.sizes)
        for size in (16, 32)
    }
    found = {case.kernel.operations[0] for case in cases("pvc", "full") if case.id[:4] == "mad."}
    assert len(table) == 53
    assert found == wanted


def _accesses(arch):
    for case in cases(arch, "full"):
        access = getattr(getattr(case.run, "func", None), "__self__", None)
        if isinstance(access, Access) and access.form != "fallback":
            (at,) = case.run.args
            assert isinstance(at, Placement)
            yield case, access.tile, at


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


def test_other_profiles_and_levels_are_refused():
    with pytest.raises(ValueError, match="no cases for sm_80; it covers pvc"):
        catalogue.cases("sm_80", "quick")
    with pytest.raises(ValueError, match="level 'all' does not exist"):
        catalogue.cases("pvc", "all")


def test_the_coverage_page_is_current():
    command = [sys.executable, ROOT / "tools" / "coverage_page.py"]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    assert printed == (ROOT / "docs" / "coverage.md").read_text(encoding="utf-8"), (
        "run: python tools/coverage_page.py > docs/coverage.md"
    )

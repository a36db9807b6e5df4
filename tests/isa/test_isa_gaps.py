"""The table of gaps: its look-up, its page, and its agreement with the compilers."""

import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest
from gap_survey import specified_operations, survey

from pyjm._hardware.gaps import all_gaps, find_gap, gaps_of
from pyjm._hardware.operation import MadOperation, TileOperation

TOOLS = Path(__file__).parents[2] / "tools"
SURVEYED = ["pvc", "dg2", "spr"]
ODD_PREFETCH = TileOperation("prefetch", "int8", "a", 8, 128)
LOAD = TileOperation("load", "bf16", "a", 8, 16)


def test_offset_and_fallback_forms_share_the_regular_form_s_gaps():
    short = TileOperation("load", "tf32", "a", 4, 8)
    for form in ("regular", "offset", "fallback"):
        assert "tf32 A" in find_gap("pvc", [LOAD, replace(short, form=form)]).what
        assert find_gap("pvc", [LOAD, replace(short, form=form, rows=8)]) is None


def test_gaps_belong_to_a_family():
    store = TileOperation("store", "int32", "accumulator", 8, 16, "col_major")
    checked = replace(store, form="checked")
    assert find_gap("intel_gpu_lnl_m", [checked]) is find_gap("pvc", [checked]) is not None
    assert find_gap("pvc", [store]) is find_gap("sm_80", [store]) is None
    assert find_gap("gnr", [store]).compiler.startswith("intel-opencl-rt")


def test_a_mad_s_gap_depends_on_the_sub_group_size():
    mad = MadOperation(("fp16", "fp16", "fp32", "fp32"), (16, 16, 16))
    assert find_gap("pvc", [mad]) is None
    assert "drops" in find_gap("pvc", [replace(mad, sub_group_size=32)]).what


def test_patterns_name_only_real_fields():
    known = {field.name for field in fields(TileOperation)} | {"shape"}
    named = {key for gap in all_gaps() for pattern in gap.patterns for key in pattern}
    assert {key.removeprefix("not_") for key in named} <= known


def one_of_each_gap(arch):
    operations = [*specified_operations(arch), *([ODD_PREFETCH] if arch == "pvc" else [])]
    return {gap.what: each for each in operations if (gap := find_gap(arch, [each]))}


@pytest.mark.parametrize("arch", SURVEYED)
def test_no_gap_is_hidden_behind_another(arch):
    assert set(one_of_each_gap(arch)) == {gap.what for gap in gaps_of(arch)}


@pytest.mark.device
@pytest.mark.parametrize("arch", SURVEYED)
def test_the_compiler_fails_in_each_gap_and_not_beside_them(arch, needs_compiler):
    needs_compiler(arch)
    inside = list(one_of_each_gap(arch).values())
    beside = [each for each in specified_operations(arch) if not find_gap(arch, [each])]
    beside = [each for each in beside if each.sub_group_size == inside[0].sub_group_size]
    faults = survey(arch, inside + beside[:: len(beside) // 6])
    assert [operation for operation, fault in faults.items() if fault] == inside
    assert [each for each in inside if not find_gap(arch, [each]).explains(faults[each])] == []


@pytest.mark.device
@pytest.mark.slow
@pytest.mark.parametrize("arch", ["pvc", "bmg", "dg2", "spr", "gnr"])
def test_a_sample_of_all_operations_agrees_with_the_table(arch, needs_compiler):
    needs_compiler(arch)
    command = [sys.executable, TOOLS / "check_gaps.py", arch, "--sample", "100"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "100 operations" in result.stdout


def test_the_page_is_current():
    subprocess.run([sys.executable, TOOLS / "gaps_page.py", "--check"], check=True)


def test_a_look_up_loads_no_runtime():
    script = (
        "import sys; from pyjm._hardware.gaps import find_gap; find_gap('pvc', []);"
        "assert not {'dpctl', 'numpy', 'subprocess'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

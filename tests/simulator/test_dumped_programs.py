"""Dumped programs, built by icpx and run on the virtual PVC. `make check-dumps` tries many more."""

import json
from pathlib import Path

import pytest
from check_dumps import build_and_run, disagreement, dump
from fault_reproducers import REPRODUCERS
from tools_needed import require_icpx

ROOT = Path(__file__).resolve().parents[2]
PASSING = "store.accumulator.fp32.8x16.row_major.checked.global.sg16.beside"  # it writes nothing
PAIRING_IN_AN_APPLY = "apply.two.a.bf16.1x32.row_major.with_int8.sg16"
FAULTS = {
    "checked-fill-address": "fill.checked.accumulator.fp16.8x16.row_major.sg16.inside",
    "checked-fill-partial": "fill.checked.a.int8.8x32.row_major.sg16.inside",
    "fill-half-accumulator": "fill.regular.accumulator.fp16.1x64.row_major.sg16.random",
    "checked-store-one-lane": "store.accumulator.fp16.1x64.row_major.checked.global.sg16.inside",
    "clipping": "clipping.load.accumulator.fp32.8x16.row_major.offset.global.sg16.drift_16",
    "single-row-clipping": (
        "clipping.load.accumulator.fp32.1x64.row_major.regular.global.sg16.one_word_over"
    ),
    "single-row-overrun": "generated.28.400000004000-4000",
    "fill-half-as-integers": "sequences.fp16.1x64.sg16.apply_after_fill",
    "large-accumulator-merge": "sequences.fp32.32x64.sg16.fill_in_branch",
    "loop-exit-copy": "sequences.fp32.1x16.sg16.mads_on_copy_then_source",
    "odd-rows-last-element": "sequences.fp32.3x16.sg32.copy_in_loop",
    "single-row-wide-move": "sequences.fp32.1x16.sg32.mads_on_source_then_copy",
    "pairing-by-slot": "copy.type.a.int8.1x32.row_major.to.a.bf16.1x32.row_major.sg16.exact",
}


@pytest.fixture(autouse=True)
def _tools(simulate):
    require_icpx()


def test_every_fault_of_wrong_code_has_a_case_here():
    assert FAULTS.keys() == REPRODUCERS.keys()


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param([PASSING, FAULTS["clipping"]], id="two"),
        pytest.param([*FAULTS.values(), PAIRING_IN_AN_APPLY], id="all", marks=pytest.mark.slow),
    ],
)
def test_a_short_program_gives_the_suites_verdict(cases, tmp_path):
    records = dump(cases, tmp_path)
    assert {record.id for record in records} == set(cases)
    for record in records:
        folder = tmp_path / record.id
        assert disagreement(record, tmp_path) is None
        source = (folder / "repro.cpp").read_text()
        assert source.count("\n") < 80
        assert ("no overloads" in source.replace("\n// ", " ")) == (".offset." in record.id)
        assert "-I" not in (folder / "build.sh").read_text()
        assert "**Evidence:** simulated" in (folder / "report.md").read_text()
        assert "send" in (folder / "kernel.asm").read_text()


@pytest.mark.slow
def test_a_users_own_case_keeps_its_inputs_and_its_comparison(simulate, tmp_path):
    example = (ROOT / "examples/own_case.py").read_text()
    (tmp_path / "mine.py").write_text(example.replace("4:20] = 1", "4:21] = 1"))
    simulate("pyjm", "conform", "mine.py", "-k", "48", "--dump", "dumps", status=1)
    run = build_and_run(tmp_path / "dumps/mine.stride_48")
    assert run.returncode == 1
    assert "(2, 20) is 0, not 1\n" in run.stdout
    assert run.stdout.endswith("FAILED: 7 wrong\n")


@pytest.mark.slow
def test_compile_only_dumps_a_kernel_that_does_not_build(simulate, tmp_path):
    case = "store.accumulator.fp32.8x16.col_major.checked.global.sg16.inside"
    flags = ["--level", "full", "--case", case, "--json", "run.json", "--dump", "dumps"]
    simulate("pyjm", "conform", "--compile-only", *flags, status=0)
    (result,) = json.loads((tmp_path / "run.json").read_text())["cases"]
    folder = tmp_path / "dumps" / result["id"]
    assert "joint_matrix_store_checked" in (folder / "repro.cpp").read_text()
    assert (folder / "kernel.spv").exists()
    text = (folder / "report.md").read_text()
    assert "**Evidence:** compiled only" in text
    assert "There is no listing: ocloc refused the kernel" in text

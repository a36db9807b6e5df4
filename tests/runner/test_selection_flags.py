"""--rule, wildcards in --case, --rerun, --write-expectations, and the command that reproduces."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sample_reports import RELEASE_0_1, report_of, resaved, saved
from toy_runs import conform

from pyjm import _paths
from pyjm._cli.main import main
from pyjm.conformance.reports.expectations import read_expectations
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.model import Record

pytestmark = pytest.mark.device
NO_DEVICE = ("--arch", "pvc", "--backend", "portable")


@pytest.fixture
def listed(capsys):
    def listed(*flags):
        assert main(["conform", "--list", *map(str, flags)]) == 0
        return capsys.readouterr().out.split()

    return listed


def test_a_rule_is_selected_by_either_name_and_selections_narrow_each_other(listed):
    ids = listed(*NO_DEVICE, "--rule", "row-index")
    assert ids == listed(*NO_DEVICE, "--rule", " Row_Alignment")
    assert {name.rpartition(".")[2] for name in ids} == {"rows", "row", "odd_row"}
    narrowed = listed(*NO_DEVICE, "--rule", "row-index", "--case", "STORE.?.*", "-k", "not odd")
    assert narrowed == [it for it in ids if it[:8] in ("store.a.", "store.b.") and "odd" not in it]
    assert len(listed(*NO_DEVICE, "--rule", "row-index", "--rule", "round-to-tf32")) == len(ids) + 7


def test_compile_only_takes_the_kernels_of_a_rules_cases(listed):
    assert listed("--compile-only", "--rule", "round-to-tf32") == ["tf32.kernel.tf32_round"]
    assert listed("--compile-only", "--case", "tf32.round.*") == ["tf32.kernel.tf32_round"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--rule stride-multple", "Did you mean 'stride-multiple'?"),
        ("--rule pitch-multiple", "no case checks the rule"),
        ("--case lod.*", "no case 'lod.*'"),
        ("--rerun missing.json", "cannot read missing.json"),
        ("--rerun passed.json", "nothing to rerun"),
        ("--rerun passed.json --json passed.json", "named twice"),
        ("--expectations known.txt --write-expectations known.txt", "named twice"),
    ],
)
def test_a_bad_selection_writes_nothing(flags, complaint, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(Path("passed.json"), report_of({"a": "pass", "b": "unsupported"}))
    Path("known.txt").write_text("a\n")
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    assert main(["conform", "--write-expectations", "new.txt", *flags.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


def test_rerun_reads_a_report_of_release_0_1_however_it_was_saved(listed, tmp_path):
    old = RELEASE_0_1 / "compile-only.json"
    wanted = {it.id for it in read_report(old).cases if it.outcome in ("xfail", "fail")}
    for data in resaved(old.read_text())[:3]:
        (tmp_path / "old.json").write_bytes(data)
        assert set(listed("--rerun", tmp_path / "old.json")) == wanted


def test_failures_are_rerun_with_their_inputs_and_then_become_expectations(tmp_path):
    keyword = "inputs or plain or segfault or diagnosed or fault.unsupported"
    first = conform(tmp_path, "-k", keyword, "--seed", "5", "--level", "full")
    shutil.copy(tmp_path / "report.json", tmp_path / "first.json")
    again = conform(tmp_path, "--rerun", "first.json", "--write-expectations", "known.txt")
    assert again.outcomes == {
        "fault.diagnosed": "xfail",
        "fault.segfault": "crash",
        "inputs.one": "fail",
        "inputs.two": "fail",
    }, again.output
    assert (again.report["seed"], again.report["level"]) == (5, "full")
    assert again.cases["inputs.one"]["message"] == first.cases["inputs.one"]["message"]

    lines = read_expectations(tmp_path / "known.txt")
    assert {line.pattern: line.outcomes for line in lines} == {
        "fault.segfault": ("crash",),
        "inputs.one": ("fail",),
        "inputs.two": ("fail",),
    }
    flags = ["--expectations", "known.txt", "--write-expectations", "next.txt", "--seed", "0"]
    excused = conform(tmp_path, "--rerun", "first.json", "--case", "inputs.*", *flags)
    assert (excused.report["counts"], excused.report["seed"]) == ({"xfail": 2}, 0)
    assert len(read_expectations(tmp_path / "next.txt")) == 2


def test_a_drivers_words_stay_a_comment_and_an_idle_device_gets_no_line(tmp_path):
    hostile = Record("a.b", "cpu", "fail", stage="run", message="x\u2028* crash\rformat 9")
    idle = Record("a.c", "cpu", "fail", stage="unproven")
    shard = saved(tmp_path / "1.json", report_of({}, cases=(hostile, idle), keyword="a\n*"))
    known = tmp_path / "known.txt"
    assert (
        main(["merge", str(tmp_path / "all.json"), shard, "--write-expectations", str(known)]) == 0
    )
    assert [line.pattern for line in read_expectations(known)] == ["a.b"]


def test_the_printed_command_reproduces_a_fault_in_a_copy_of_the_headers(tmp_path):
    headers = shutil.copytree(_paths.sycl_src(), tmp_path / "my headers")
    rules = headers / "include/pyjm/rules/access.hpp"
    rules.write_text(rules.read_text().replace("multiple_bytes = 8;", "multiple_bytes = 4;"))
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def shell(command, folder):
        return subprocess.run(command, shell=True, cwd=folder, env=variables, capture_output=True)

    flags = "--device cpu --arch pvc --case 'restrictions.header.a.bf16.*.residues' --json run.json"
    assert shell(f"PYJM_SYCL_SRC='my headers' pyjm conform {flags}", tmp_path).returncode == 1
    (failure,) = read_report(tmp_path / "run.json").cases
    again = shell(failure.reproduce, headers)
    assert again.returncode == 1
    assert failure.message in again.stdout.decode()

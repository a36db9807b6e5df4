import os
import shutil
from pathlib import Path

import pytest
from tools_needed import require_compiler
from toy_runs import conform

import pyjm
from pyjm import _paths
from pyjm._cli.main import main
from pyjm.conformance.reports.json_format import read_report

pytestmark = pytest.mark.device


def status_of(*arguments):
    try:
        return main(["conform", *arguments])
    except SystemExit as exit:
        return exit.code


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--shard 0/4", "I from 1 to N"),
        ("--shard 5/4", "I from 1 to N"),
        ("-n -1", "not auto or a count"),
        ("--timeout nan", "above 0"),
        ("--seed 1.5", "whole number"),
        ("--level ful", "Did you mean 'full'"),
        ("--backend nativ", "Did you mean 'native'"),
        ("--arch pcv", "unknown architecture"),
        ("--load-store-opt 4", "invalid choice"),
        ("--compile-only --backend portable", "builds native kernels"),
        ("--expectations missing.txt", "missing.txt"),
        ("--html out/", "names a folder"),
        ("--levle full", "Did you mean '--level'"),
        ("--html report.json", "named twice"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(
    arguments, complaint, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert status_of("--json", "report.json", *arguments.split()) == 2
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_native_without_matrix_hardware_explains_itself_and_leaves_no_old_pass(capsys, tmp_path):
    if pyjm.Target("cpu").backend == "native":
        pytest.skip("this CPU has AMX")
    report = tmp_path / "report.json"
    shutil.copy(Path(__file__).parent / "fixtures/report-v1.json", report)
    outputs = ["--json", str(report), "--html", f"{report}.html", "--junit", f"{report}.xml"]
    assert status_of("--device", "cpu", "--backend", "native", *outputs) == 1
    assert "the native back end cannot run on" in capsys.readouterr().err
    assert "the native back end cannot run on" in read_report(report).objection()
    assert 'errors="1"' in Path(f"{report}.xml").read_text()


def test_list_takes_names_as_people_type_them(capsys):
    flags = ["--arch", "Intel_GPU_PVC", "--backend", "Native", "--level", "QUICK", "-k", "MAD."]
    assert status_of("--list", *flags) == 0
    ids = capsys.readouterr().out.splitlines()
    assert ids
    assert all("mad." in case_id for case_id in ids)


def test_a_selection_of_nothing_is_no_success(capsys):
    assert status_of("--device", "cpu", "-k", "int8 and restrictons") == 1
    printed = capsys.readouterr()
    assert "no case ran" in printed.out
    assert "No ID has 'restrictons'. Did you mean 'restrictions'?" in printed.err


def test_shards_merge_into_the_whole_and_resume_refuses_another_run(tmp_path):
    for index in (1, 2):
        assert conform(tmp_path, "-k", "plain", "--shard", f"{index}/2").status == 0
        shutil.copy(tmp_path / "report.json", tmp_path / f"{index}.json")
    assert main(["merge", *(str(tmp_path / f"{name}.json") for name in ("all", 1, 2))]) == 0
    assert read_report(tmp_path / "all.json").counts() == {"pass": 7}

    other = conform(tmp_path, "-k", "plain", "--shard", "2/2", "--seed", "1", "--resume")
    assert (other.status, other.report["seed"]) == (2, 0)
    assert "differ in --seed (0 and 1)" in other.output


@pytest.mark.parametrize("workers", ["1", "3"])
def test_every_case_runs_once_on_every_gpu_with_the_drivers_cache_off(tmp_path, workers):
    run = conform(tmp_path, "-k", "plain or gpu.", "-n", workers, PYJM_TOY_RUN="two_gpus")
    results = [(case["id"], case["device"]) for case in run.report["cases"]]
    assert run.status == 0, run.output
    assert len(set(results)) == len(results) == 16
    assert len((tmp_path / "ran.txt").read_text().splitlines()) == 14


def test_a_compiler_with_its_own_offset_overloads_is_noticed(tmp_path, monkeypatch):
    from pyjm.conformance.plugin.machine import whose_offset_overloads

    headers = shutil.copytree(_paths.sycl_src(), tmp_path / "sycl_src")
    native = headers / "include/pyjm/backend/native.hpp"
    native.write_text(native.read_text().replace("= has_offset_overloads;", "= true;"))
    monkeypatch.setenv("PYJM_SYCL_SRC", str(headers))
    assert whose_offset_overloads("pvc", "native") == "native"


def test_compile_only_says_built_and_never_pass(tmp_path):
    require_compiler("pvc")
    run = conform(tmp_path, "--compile-only", "--arch", "PVC", "-k", "first or gap.")
    # The second has an operation in a gap, but its fault is a syntax error.
    assert run.outcomes == {"real.kernel.first": "built", "gap.kernel.listed": "fail"}, run.output
    assert "expected expression" in run.cases["gap.kernel.listed"]["log"]
    assert (run.status, run.report["backend"]) == (1, "native")
    assert run.report["offset_overloads"] == "emulated"
    assert "Nothing ran" in run.output
    assert "pass" not in run.output.lower()


def test_strict_lets_no_excuse_count(tmp_path):
    (tmp_path / "known.txt").write_text("fault.known\nfault.mended\n")
    flags = ["-k", "known or mended or diagnosed or ambiguous", "--expectations", "known.txt"]
    assert conform(tmp_path, *flags).status == 0
    run = conform(tmp_path, *flags, "--strict", "--resume", "--junit", "report.xml")
    assert (run.status, run.report["ok"], run.report["strict"]) == (1, False, True)
    assert run.report["counts"] == {"xfail": 3, "xpass": 1}
    assert "XFAIL fault.known" in run.output
    assert "--strict" in run.cases["fault.known"]["reproduce"]
    assert 'failures="3" errors="0" skipped="0"' in (tmp_path / "report.xml").read_text()


@pytest.mark.parametrize(
    ("line", "outcome", "complaint"),
    [("fill.*", "timeout", "FAILED: "), ("fill.* timeout", "xfail", "no kernel ran on")],
)
def test_an_expectation_makes_no_pass_of_a_run_that_built_nothing(
    line, outcome, complaint, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYJM_CACHE_DIR", str(tmp_path / "empty"))
    Path("known.txt").write_text(line)
    fill = "fill.regular.a.bf16.8x16.row_major.sg16.zero"
    flags = ["--device", "cpu", "--arch", "pvc", "-n", "1", "--json", "run.json"]
    flags += ["--case", fill, "--case", "combinations.python"]
    assert status_of(*flags, "--expectations", "known.txt", "--build-timeout", "0.05") == 1
    assert read_report(Path("run.json")).counts() == {"pass": 1, outcome: 1}
    assert complaint in capsys.readouterr().out


def test_a_report_names_the_drivers_variables_and_no_others(monkeypatch):
    from pyjm.conformance.plugin.machine import compiler_variables

    always = {"NEO_OCL_Key": "x", "SYCL_JIT_X": "x"}
    debug_keys = {"EnableImplicitScaling": "0", "ProductFamilyOverride": "pvc"}
    others = {"NEO4J_PASSWORD": "1", "MY_COUNT": "1", "ConnectionString": "private"}
    monkeypatch.setattr(os, "environ", always | debug_keys | others)
    assert compiler_variables() == always
    os.environ["NEOReadDebugKeys"] = "1"  # noqa: SIM112
    assert compiler_variables() == always | debug_keys | {"NEOReadDebugKeys": "1"}

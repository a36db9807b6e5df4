"""pyjm probe: what it sweeps, the memory that guards it, and what it records."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from tools_needed import require_compiler

import pyjm
from pyjm._cli.main import main
from pyjm._rules.wording import Rule
from pyjm.conformance.harness.memory import GuardedMatrix
from pyjm.conformance.plugin.catalogue import suite
from pyjm.conformance.probe import cases
from pyjm.conformance.probe.boundaries import BOUNDARIES, RULES
from pyjm.conformance.probe.run import result_of, with_verdict
from pyjm.conformance.reports.model import Record

pytestmark = pytest.mark.device

PYJM = [sys.executable, "-m", "pyjm"]
ROW = "probe.single_row.{}.accumulator.fp32.1x64.row_major.regular.{}"

# A worker hashes a case's ID to seed its inputs, which gives this the chance to be a bad device.
BAD_DEVICE = f"""
import hashlib, os, time
def sha256(data=b"", real=hashlib.sha256, **keywords):
    if data == b"{ROW.format("load", 4)}": os.abort()
    if data == b"{ROW.format("store", 8)}": time.sleep(1000)
    return real(data, **keywords)
hashlib.sha256 = sha256
"""


def probes(arch="pvc"):
    return [case.arguments["probe"] for case in cases.probes(arch, cases.LEVEL)]


def run_probe(folder, *flags, before=(), **variables):
    command = [*before, *PYJM, "probe", "--rule", "single-row", *flags]
    command += ["--json", folder / "probe.json", "--html", folder / "probe.html"]
    run = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    page = (folder / "probe.html").read_text()
    return run.stdout, json.loads((folder / "probe.json").read_text()), page


def test_every_rule_on_an_access_s_numbers_is_probed():
    not_by_numbers = {"combination", "unit-stride", "sub-group-size", "divergent-arguments"}
    not_by_numbers |= {"compiler-gap", "unset-tile", "missing-barrier"}
    legal_mistakes = {"row-overrun", "stride-mismatch", "layout-mismatch"}  # the result is defined
    assert set(RULES) == set(Rule) - not_by_numbers - legal_mistakes


@pytest.mark.parametrize("direction", ["load", "store"])
def test_each_sweep_crosses_the_limits_that_it_names(direction):
    seen = [with_verdict(each, "pvc") for each in probes() if each.access.direction == direction]
    for boundary in (each for each in BOUNDARIES if direction in each.directions):
        broken = [{*it.errors, *it.warnings} for it in seen if it.boundary == boundary.name]
        assert set() in broken, boundary.name
        assert set(boundary.rules) <= set().union(*broken), boundary.name


@pytest.mark.parametrize("arch", ["pvc", "dg2", "spr"])
def test_no_misreading_of_the_arguments_leaves_the_allocation(arch):
    buffer = SimpleNamespace(write=lambda *_: None)
    device = SimpleNamespace(empty=lambda *_: buffer, upload=lambda _: buffer)
    for probe in (each for each in probes(arch) if each.access.direction == "store"):
        tile, at, size = probe.access.tile, probe.at, probe.access.tile.element.size
        matrix = GuardedMatrix(device, tile, at, 0, margin=cases.margin_for(tile, at))
        (rows, cols), pitch = tile.stored_shape, -(-at.stride * size // 64) * 64
        row, col = at.row_index, at.col_index
        corners = [
            (row + rows) * pitch + (col + cols) * size,
            (row + rows) * at.stride * 4 + (col + cols) * 4,  # in words
            (col + rows) * pitch + (row + cols) * size,  # the indices exchanged
            (row + tile.rows) * pitch + (col + tile.cols) * size,  # unpacked
            (row + tile.cols) * pitch + (col + tile.rows) * size,  # transposed
        ]
        reach = max(corners) + 64
        assert reach <= matrix.start * size <= matrix.nbytes - reach, probe.id
        assert matrix.nbytes < 2**32 or arch != "pvc", probe.id


def test_neither_the_suite_nor_pytest_finds_a_probe(capsys):
    folder = Path(cases.__file__).parent
    assert not [*folder.rglob("test_*.py"), *folder.rglob("*_test.py")]
    assert not [case.id for case in suite("pvc", "full").cases if "probe" in case.arguments]
    assert main(["conform", cases.__file__, "--arch", "pvc", "--list"]) == 2
    assert "only `pyjm probe` runs them" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("outcome", "stage", "result"),
    [
        ("fail", "result", "wrong"),
        ("fail", "run", "crash"),  # the runtime reported a lost device
        ("fail", "launch", "crash"),
        ("crash", "build", "did not build"),
        ("timeout", "source", "did not build"),
        ("fail", "unproven", "not run"),
        ("unsupported", "", "not run"),
        ("pass", "", "right"),
    ],
)
def test_a_result_is_what_happened_with_or_without_an_excuse(outcome, stage, result):
    record = Record("probe", "gpu", outcome, stage=stage)
    assert result_of(record) == result_of(record.excused("gap", "known")) == result


def test_a_crash_and_a_hang_are_recorded_and_cost_nothing_else(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(BAD_DEVICE)
    flags = "--device", "cpu", "--timeout", "5"
    printed, survey, page = run_probe(tmp_path, *flags, PYTHONPATH=str(tmp_path))
    others = {it["id"]: it["result"] for it in survey["probes"] if it["result"] != "right"}
    assert others == {ROW.format("load", 4): "crash", ROW.format("store", 8): "timeout"}
    assert (survey["format"], survey["finished"], survey["evidence"]) == (1, True, "portable")
    assert "28 accesses: 26 right, 1 crash, 1 timeout" in printed
    for text in (printed, page):
        assert "Only hardware makes a probe meaningful" in text
        assert "single-row-alignment" in text
    assert page.count('class="is-crash" title="load: the case crashed') == 1
    assert not [word for word in ("<script", "http:", "https:", " src=") if word in page]
    for each in survey["probes"]:
        warnings = pyjm.check(**each["arguments"]).warnings
        assert [finding.rule for finding in warnings] == each["warnings"]


@pytest.mark.slow
def test_the_virtual_pvc_goes_wrong_only_where_pyjm_warns(tmp_path):
    require_compiler("pvc")
    printed, survey, _ = run_probe(tmp_path, before=[*PYJM, "simulate", "--"])
    assert (survey["evidence"], survey["backend"]) == ("simulated", "native")
    assert "Evidence: simulated. Only hardware" in printed
    outcomes = {(each["verdict"], each["result"]) for each in survey["probes"]}
    # A compiler that has been mended gets the others right too.
    assert outcomes - {("warning", "wrong"), ("warning", "right")} == {("legal", "right")}
    for each in (each for each in survey["probes"] if each["result"] == "wrong"):
        assert "[single-row-clipping]" in each["message"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--rule", "cliping"], "clipping"),
        (["--device", "all"], "runs on one device"),
        (["--json", "same", "--html", "same"], "is named twice"),
    ],
)
def test_bad_flags_are_refused(flags, words, capsys):
    assert main(["probe", *flags]) == 2
    assert words in capsys.readouterr().err

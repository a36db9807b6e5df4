"""The suite names the compiler fault behind a failure, and only behind the described result."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import fault_reproducers as reproducers
import numpy as np
import pytest
from fault_reproducers import REPRODUCERS, result_of
from simulated_faults import ROOT, described_result, on_the_virtual_pvc, pvc

from pyjm.conformance.oracle import compiler_faults, elements
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.conformance.plugin import catalogue
from pyjm.conformance.reports.expectations import read_expectations

EXPECTATIONS = ROOT / "conformance/expectations/virtual-pvc.txt"
CASES = {
    "fill.checked.a.bf16.8x16.row_major.sg16.corner": "checked-fill-address",
    "fill.checked.b.int8.32x16.packed.sg16.inside": "checked-fill-partial",
    "fill.regular.accumulator.fp16.1x64.row_major.sg16.random": "fill-half-accumulator",
    "store.accumulator.bf16.1x64.row_major.checked.global.sg16.inside": "checked-store-one-lane",
    "store.accumulator.fp32.1x16.row_major.regular.local.sg32.padded": "single-row-overrun",
    "clipping.store.a.fp16.32x32.row_major.regular.global.sg16.last_word_of_line": "clipping",
    "clipping.load.accumulator.fp32.1x64.row_major.offset.global.sg16.both": "single-row-clipping",
}
SEQUENCES = {
    "sequences.fp16.8x16.sg16.apply_after_fill": "fill-half-as-integers",
    "sequences.fp32.32x64.sg16.fill_in_branch": "large-accumulator-merge",
    "sequences.fp32.8x16.sg16.mads_on_copy_then_source": "loop-exit-copy",
    "sequences.fp32.3x16.sg32.copy_in_loop": "odd-rows-last-element",
    "sequences.fp32.1x16.sg32.mads_on_source_then_copy": "single-row-wide-move",
}
EVERY_FAULT = CASES | SEQUENCES


@on_the_virtual_pvc
def test_the_suite_fails_on_each_fault_that_the_compiler_has_and_names_it():
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [sys.executable, "-m", "pyjm", "conform", "--backend", "native", "-n", "1"]
        command += ["--level", "full", "--json", report]
        command += [f"--case={case}" for case in EVERY_FAULT]
        subprocess.run(command, check=False)
        records = {record["id"]: record for record in json.loads(report.read_text())["cases"]}
    for case, fault in EVERY_FAULT.items():
        actual = result_of(fault, reproducers.built(fault, pvc()), pvc())
        if np.array_equal(actual, REPRODUCERS[fault].expected):
            assert records[case]["outcome"] == "pass", records[case]
        else:
            assert records[case]["outcome"] == "fail", records[case]
            certainty = "Possible" if fault == "single-row-wide-move" else "Known"
            assert records[case]["message"].startswith(f"{certainty} compiler fault [{fault}]")


def names_for(fault, actual):
    """What the suite would call this result of the fault's reproducer."""
    expected = REPRODUCERS[fault].expected
    value, row = expected[0, :1], Tile("accumulator", elements.FP16, *expected.shape)
    floats = Tile("accumulator", elements.FP32, *expected.shape)
    match fault:
        case "checked-fill-address":
            return compiler_faults.faults_of_checked_fill(row, value, actual, expected)
        case "checked-fill-partial":
            narrow = Tile("a", elements.INT8, *expected.shape)
            return compiler_faults.faults_of_checked_fill(narrow, value, actual, expected)
        case "fill-half-accumulator":
            return compiler_faults.faults_of_fill(row, value, actual)
        case "checked-store-one-lane":
            at = Placement(64, extent=(1, 64))
            return compiler_faults.faults_of_store(row, at, actual, expected, guard=0)
        case "clipping":
            return compiler_faults.faults_of_load(floats, Placement(20, 2), actual, expected)
        case "single-row-clipping":
            return compiler_faults.faults_of_load(floats, Placement(128, 0, 4), actual, expected)
        case "single-row-overrun":
            store = Tile("accumulator", elements.FP32, 1, 16), "local", 32
            strays = np.flatnonzero(actual != expected)
            return compiler_faults.faults_of_stray_writes(*store, expected[:1], actual[:1], strays)


@pytest.mark.parametrize("fault", CASES.values())
def test_only_the_described_result_gets_the_name(fault):
    described = described_result(fault)
    if fault == "single-row-overrun":  # the idle lanes of a loaded tile may hold anything
        described[1] = np.nan
    is_noise = np.isnan(described)
    described[is_noise] = 99
    assert names_for(fault, described) == [fault]
    assert names_for(fault, np.zeros_like(described)) == []
    for cell in np.argwhere(~is_noise):
        other = described.copy()
        other[tuple(cell)] = -5
        assert names_for(fault, other) == [], cell


def test_each_expectation_names_a_fault_and_shares_no_case():
    ids = [case.id for case in catalogue.suite("pvc", "full").cases]
    modules = ("clipping.", "fill.", "store.a", "interactions.", "sequences.", "generated.")
    ids = [each for each in ids if each.startswith(modules)]
    lines = read_expectations(EXPECTATIONS)
    matched = [[each for each in ids if line.matches(each)] for line in lines]
    assert all(matched)
    assert len(set().union(*matched)) == sum(map(len, matched))
    assert {line.outcomes for line in lines} == {("fail",)}  # never a crash or a timeout
    names = {*EVERY_FAULT.values(), "apply-on-filled-half-row"}
    assert {name for line in lines for name in line.reason.split(", ")} == names
    for case, fault in EVERY_FAULT.items():
        assert [line.reason for line in lines if line.matches(case)] == [fault]

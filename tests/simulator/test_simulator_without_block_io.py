"""The suite agrees with itself when the compiler moves tiles without 2D block messages.

The two runs share the kernels and the oracle, but not the simulator's code for those messages.
"""

import json
import os
import subprocess
import sys

import pytest
from tools_needed import require_compiler

from pyjm._simulator.machine import virtual_pvc
from pyjm.conformance.plugin.catalogue import suite

pytestmark = pytest.mark.device

ACCESSES = ("load", "store", "prefetch")
# A plain, a transforming and a transposing load, a store, and one for each kind of difference.
SAMPLE = [
    "load.a.bf16.8x16.row_major.offset.global.sg16",
    "load.b.int8.32x16.row_major.offset.global.sg16",
    "load.accumulator.fp32.8x16.col_major.regular.global.sg16",
    "store.b.int8.32x16.packed.offset.global.sg16",
    "load.a.bf16.8x16.row_major.checked.global.sg16",
]


def conform(folder, level_of_optimisation, selection):
    """The records by their IDs, and the kinds of 2D message that were executed."""
    report = folder / f"{level_of_optimisation}.json"
    command = [sys.executable, "-m", "pyjm", "conform", "--backend", "native", "--json", report]
    command += ["--load-store-opt", str(level_of_optimisation), "--level", "quick", *selection]
    with virtual_pvc(stats=True) as gpu:
        run = subprocess.run(command, env=os.environ | gpu.variables, capture_output=True)
        log = gpu.log()
    assert run.returncode in (0, 1), run.stderr
    assert log.faults == []
    sent = {name for kernel in log.kernels.values() for name in +kernel.messages if "2d" in name}
    return {record["id"]: record for record in json.loads(report.read_text())["cases"]}, sent


def needs_block_io(case):
    calls = case.kernel.calls if case.kernel else ()
    accesses = [call for call in calls if getattr(call, "kind", None) in ACCESSES]
    return any(call.kind == "prefetch" or call.form == "checked" for call in accesses)


def check_agreement(folder, *selection):
    """Returns the number of cases that passed both ways."""
    require_compiler("pvc")
    with_2d, sent = conform(folder, 3, selection)
    without, sent_without = conform(folder, 1, selection)
    assert sent >= {"load_2d", "load_2d_vnni", "load_2d_transposed", "store_2d"}
    assert sent_without == set()
    assert with_2d.keys() == without.keys()
    cases = {case.id: case for case in suite("pvc", "quick").cases}
    for case, record in with_2d.items():
        if record["outcome"] == "fail":
            assert record["message"].startswith("Known compiler fault"), record
        if needs_block_io(cases[case]):
            expected = "unsupported"
        elif case.startswith("clipping."):  # only a 2D message has a surface to leave
            expected = "pass"
        elif "[odd-rows-last-element]" in record.get("message", ""):
            expected = "pass"  # the compiler then moves the tile in other pieces
        else:
            expected = record["outcome"]
        assert without[case]["outcome"] == expected, (record, without[case])
    return sum(with_2d[case]["outcome"] == without[case]["outcome"] == "pass" for case in with_2d)


def test_a_sample_agrees(tmp_path):
    assert check_agreement(tmp_path, "-n", "1", "-k", " or ".join(SAMPLE)) >= 40


@pytest.mark.slow
def test_the_quick_level_agrees(tmp_path):
    assert check_agreement(tmp_path) >= 1400

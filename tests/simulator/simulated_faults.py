"""What the tests of compiler faults share: a virtual PVC, and the result of each fault."""

import functools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fault_reproducers import REPRODUCERS
from helpers import BF16
from tools_needed import require_compiler

import pyjm
from pyjm._simulator.machine import virtual_pvc

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def run_simulated(*arguments):
    require_compiler("pvc")
    folders = os.pathsep.join(map(str, (HERE, HERE.parent, ROOT / "tools")))
    with virtual_pvc() as gpu:
        variables = os.environ | gpu.variables | {"PYTHONPATH": folders}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=variables, capture_output=True, text=True)


def on_the_virtual_pvc(test):
    """Runs the test's body in a child, since a process cannot gain a device after it starts."""

    @functools.wraps(test)
    def in_a_child():
        call = f"import {test.__module__} as it; it.{test.__name__}.__wrapped__()"
        run = run_simulated("-c", call)
        assert run.returncode == 0, run.stdout + run.stderr

    return pytest.mark.device(in_a_child)


def pvc():
    return pyjm.Target("level_zero:gpu:0", arch="pvc", backend="native")


def described_result(fault):
    """What the manual says that the reproducer gives. NaN marks what is never written."""
    result = REPRODUCERS[fault].expected.copy()
    match fault:
        case "checked-fill-address":
            result = (2 * np.arange(8, dtype="<u4")).view("f2")[None]
        case "checked-fill-partial":
            result = np.where([[True], [False]], result, np.nan)
        case "fill-half-accumulator":
            result = result.view(BF16)
        case "fill-half-as-integers":
            result = result.view(np.int16)
        case "large-accumulator-merge":
            result[...] = 2
        case "loop-exit-copy":
            result[1] -= 16
        case "odd-rows-last-element":
            result[-1, -1] = np.nan
        case "single-row-wide-move":
            result[1] = np.nan
        case "checked-store-one-lane":
            result[0, 17:32] = result[0, 49:64] = np.nan
        case "clipping":
            result[:, 12:] = 0
        case "single-row-clipping":
            result.reshape(4, 16)[:, 12:] = 0
        case "single-row-overrun":
            result[1] = 7
        case "pairing-by-slot":
            result = result.reshape(16, 2).T.reshape(1, 32)
    return result.astype(np.float64)

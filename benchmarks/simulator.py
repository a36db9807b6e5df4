"""The virtual PVC's speed: a product, a scan, and the suite's quick level."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from timing import median_seconds

import pyjm
from pyjm._simulator.machine import virtual_pvc

_EXPECTATIONS = Path(__file__).parents[1] / "conformance/expectations/virtual-pvc.txt"
_WORKLOADS = {"matmul": "bf16 matmul, 512³", "scan": "int32 scan of 2^20"}


def _time_workload(name: str, rounds: int) -> None:
    """Runs on the virtual PVC, and prints its figures as JSON."""
    values = np.random.default_rng(0).integers(-4, 4, (2, 512, 512))
    call: Callable[[], Any]
    if name == "matmul":
        a, b = (pyjm.asarray(each.astype(ml_dtypes.bfloat16)) for each in values)
        call, expected = lambda: pyjm.matmul(a, b), values[0] @ values[1]
    else:
        line = np.resize(values, 1 << 20).astype(np.int32)
        call, expected = lambda: pyjm.scan(line), np.cumsum(line)
    seconds = []
    for _ in range(1 + rounds):  # the first may compile
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    np.testing.assert_array_equal(np.asarray(result), expected)
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps([statistics.median(seconds[1:]), peak_megabytes]))


def _report_workload(name: str, rounds: int) -> None:
    with virtual_pvc(stats=True) as gpu:
        command = [sys.executable, __file__, "--workload", name, "--rounds", str(rounds)]
        output = subprocess.check_output(command, env=os.environ | gpu.variables)
        kernels = [it for kernel, it in gpu.log().kernels.items() if name in kernel]
    seconds, peak_megabytes = json.loads(output)
    instructions = sum(it.instructions.total() for it in kernels) // (1 + rounds)
    print(
        f"{_WORKLOADS[name]}: {seconds:.3f} s, {peak_megabytes} MB at most, {instructions:,} "
        f"instructions, {instructions / seconds / 1e6:.1f} million a second"
    )


def _report_quick_level(rounds: int) -> None:
    pyjm_command = [sys.executable, "-m", "pyjm"]
    portable = [*pyjm_command, "conform", "--device", "cpu", "--backend", "portable"]
    simulated = [*pyjm_command, "simulate", "--", *pyjm_command, "conform", "--backend", "native"]
    simulated += ["--expectations", str(_EXPECTATIONS)]
    for command in (portable, simulated):  # fills the cache
        subprocess.run(command, check=True, capture_output=True)
    seconds = median_seconds(
        {
            "portable": lambda: subprocess.run(portable, check=True, capture_output=True),
            "simulated": lambda: subprocess.run(simulated, check=True, capture_output=True),
        },
        rounds,
    )
    print(
        f"quick level, warm: {seconds['simulated']:.1f} s simulated, {seconds['portable']:.1f} s "
        f"portable, {seconds['simulated'] / seconds['portable']:.2f} times as long"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--workload", choices=_WORKLOADS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.workload:
        _time_workload(args.workload, args.rounds)
        return
    for name in _WORKLOADS:
        _report_workload(name, args.rounds)
    _report_quick_level(rounds=1)


if __name__ == "__main__":
    main()

"""Shows that faults are caught, when planted one at a time in a copy of the simulator.

A fault is caught when a comparison with the CPU device or with the suite's oracle fails or hangs,
and all of them pass on the original. A fault that does not compile is not caught.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mutation import SYCL_SRC, mutated_text
from mutation_faults import Fault
from simulator_mutation_faults import FAULTS

COMPARISONS = SYCL_SRC.parent / "tests/simulator/test_simulator_agrees_kernels.py"
SECONDS_WITH_A_COLD_CACHE = 1200
SECONDS_FOR_A_MUTANT = 60  # its kernels are compiled by then


def _python(arguments: list[str], sycl_src: Path, seconds: int) -> tuple[int | None, str]:
    """Its exit status, or None if it hung, and its output."""
    with subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | {"PYJM_SYCL_SRC": str(sycl_src), "PYJM_REQUIRE_TOOLS": "1"},
        cwd=SYCL_SRC.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,  # an endless kernel runs in a grandchild
    ) as child:
        try:
            output = child.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            return None, ""
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
        return child.returncode, output


def first_failure(sycl_src: Path, selection: str, seconds: int) -> str | None:
    """Of the comparisons that pytest's -k selects."""
    tests = [str(COMPARISONS), "-m", "not slow", "-k", f"agree_with and {selection}"]
    status, output = _python(["-m", "pytest", "-x", "-q", *tests], sycl_src, seconds)
    if status is None:
        return "a comparison hung"
    if failed := re.search(r"^FAILED \S+::(\S+)", output, re.MULTILINE):
        return failed[1]
    if status != 0:
        raise RuntimeError(f"the comparisons did not run:\n{output}")
    return None


def try_fault(fault: Fault) -> tuple[bool, str]:
    """Whether it was caught, and by what."""
    with tempfile.TemporaryDirectory(prefix="pyjm-mutant-") as folder:
        mutant = Path(shutil.copytree(SYCL_SRC, Path(folder) / "sycl_src"))
        (mutant / "include" / "pyjm" / fault.header).write_text(mutated_text(fault))
        build = ["-m", "pyjm", "simulate", "--", "true"]
        status, log = _python(build, mutant, SECONDS_WITH_A_COLD_CACHE)
        if status != 0:
            return False, log[:2000]
        for selection in (fault.suspects, f"not {fault.suspects}"):
            if catcher := first_failure(mutant, selection, SECONDS_FOR_A_MUTANT):
                return True, catcher
    return False, "every comparison passed"


def run(faults: list[Fault]) -> bool:
    if failure := first_failure(SYCL_SRC, "test", SECONDS_WITH_A_COLD_CACHE):
        print(f"Nothing can be shown. With no fault planted, this fails: {failure}")
        return False
    caught = 0
    for fault in faults:
        started = time.monotonic()
        is_caught, detail = try_fault(fault)
        caught += is_caught
        verdict, seconds = "caught" if is_caught else "MISSED", time.monotonic() - started
        print(f"{verdict} {fault.name:32} {seconds:5.1f} s  {detail}", flush=True)
    print(f"The comparisons caught {caught} of {len(faults)} faults in the simulator.")
    return caught == len(faults)


def main() -> int:
    by_name = {fault.name: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all of them")
    names = parser.parse_args().names or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        parser.error(f"no fault is named {unknown[0]}; there are {', '.join(by_name)}")
    return 0 if run([by_name[name] for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Shows that faults are caught, when planted one at a time in a copy of the headers.

A fault is caught when a quick case that decides the verdict gives a wrong result, crashes or hangs,
and that case passes on the original headers. A fault that does not compile is not caught. Faults of
the native back end run on the virtual PVC. So do those of matmul, which a product must catch.
"""

import argparse
import contextlib
import os
import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

from mutation_faults import FAULTS, Fault
from mutation_native_faults import MATMUL_FAULTS, NATIVE_FAULTS
from mutation_trial import Outcome, deciding_cases, first_failure

from pyjm._devices.backends import BACKENDS
from pyjm._simulator.machine import virtual_pvc
from pyjm.testing import Case

SYCL_SRC = Path(__file__).resolve().parents[1] / "sycl_src"
ALL_FAULTS = [*FAULTS, *NATIVE_FAULTS]


def mutated_text(fault: Fault, sycl_src: Path = SYCL_SRC) -> str:
    text = fault.path(sycl_src).read_text()
    pattern = r"\s+".join(map(re.escape, fault.old.split(" ")))
    mutated, count = re.subn(pattern, lambda _: fault.new, text)
    if count != 1:
        raise ValueError(f"{fault.name}: {fault.header} has {fault.old!r} {count} times, not once")
    return mutated


def _stages(fault: Fault, cases: list[Case]) -> list[list[str]]:
    """First the first suspect's kernel, then the other suspects, then the rest of the level."""
    if fault in MATMUL_FAULTS:
        return [[fault.suspects]]
    suspects = [case for case in cases if fnmatchcase(case.id, fault.suspects)]
    stages = [
        [case.id for case in suspects if case.kernel == suspects[0].kernel],
        [case.id for case in suspects if case.kernel != suspects[0].kernel],
    ]
    # Natively, the compiler's own faults fail some of the rest.
    if not BACKENDS[fault.backend].uses_matrix_engine:
        stages.append([case.id for case in cases if not fnmatchcase(case.id, fault.suspects)])
    return stages


def try_fault(fault: Fault, original: Path, cases: list[Case]) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="pyjm-mutant-") as folder:
        mutant = Path(shutil.copytree(original, Path(folder) / "sycl_src"))
        fault.path(mutant).write_text(mutated_text(fault, original))
        return first_failure(mutant, fault.backend, _stages(fault, cases))


def run(faults: list[Fault], original: Path) -> bool:
    cases, catchers, missed = deciding_cases(), defaultdict(set), []
    for fault in faults:
        started = time.monotonic()
        outcome = try_fault(fault, original, cases)
        if outcome.is_catch:
            catchers[fault.backend].add(outcome.detail)
        else:
            missed.append(fault.name)
        verdict = "caught" if outcome.is_catch else "MISSED"
        seconds = time.monotonic() - started
        print(
            f"{verdict} {fault.name:32} {seconds:5.1f} s  {outcome.kind} {outcome.detail}",
            flush=True,
        )
    for backend, names in catchers.items():
        control = first_failure(original, backend, [sorted(names)])
        if control.kind != "passed":
            print(f"Nothing is shown: with no fault planted, {control.kind} {control.detail}")
            return False
    print(f"{len(faults) - len(missed)} of {len(faults)} faults were caught.")
    return not missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all of them")
    parser.add_argument("--backend", choices=BACKENDS, help="only its faults")
    args = parser.parse_args()
    by_name = {fault.name: fault for fault in ALL_FAULTS if args.backend in (None, fault.backend)}
    if unknown := [name for name in args.names if name not in by_name]:
        parser.error(f"no fault is named {unknown[0]}; there are {', '.join(by_name)}")
    faults = [by_name[name] for name in args.names or by_name]
    with contextlib.ExitStack() as stack:
        if any(BACKENDS[fault.backend].uses_matrix_engine for fault in faults):
            os.environ.update(stack.enter_context(virtual_pvc()).variables)
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pyjm-mutation-"))
        os.environ["PYJM_CACHE_DIR"] = folder  # a mutant's kernels are of no use afterwards
        original = Path(shutil.copytree(SYCL_SRC, Path(folder) / "sycl_src"))
        return 0 if run(faults, original) else 1


if __name__ == "__main__":
    sys.exit(main())

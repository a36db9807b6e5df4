"""Shows that the quick level catches faults, planted one at a time in a copy of the headers.

A fault is caught when a case that decides the verdict gives a wrong result, crashes or hangs, and
that case passes on the original headers. A fault that does not compile is not caught.
"""

import argparse
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from mutation_faults import FAULTS, Fault

import pyjm
from pyjm._runtime.program import DeviceKernel, load_kernel
from pyjm._runtime.target import Target
from pyjm.conformance import catalogue
from pyjm.conformance.case import Case, KernelSource, Mismatch, Unsupported
from pyjm.conformance.runner.builds import source_of
from pyjm.conformance.runner.receipts import DidNotRun, ProvenKernel

SYCL_SRC = Path(__file__).resolve().parents[1] / "sycl_src"
ARCH = "pvc"
SECONDS_FOR_A_STEP = 600


@dataclass(frozen=True)
class Outcome:
    kind: str  # passed, wrong, crashed, hung, broken
    detail: str = ""  # the case's ID, or what is broken

    @property
    def is_catch(self) -> bool:
        return self.kind in ("wrong", "crashed", "hung")


@dataclass
class _Context:
    target: Target
    rng: np.random.Generator
    kernel: ProvenKernel


def mutated_text(fault: Fault, sycl_src: Path = SYCL_SRC) -> str:
    text = (sycl_src / "include" / "pyjm" / fault.header).read_text()
    pattern = r"\s+".join(map(re.escape, fault.old.split(" ")))
    mutated, count = re.subn(pattern, lambda _: fault.new, text)
    if count != 1:
        raise ValueError(f"{fault.name}: {fault.header} has {fault.old!r} {count} times, not once")
    return mutated


def deciding_cases() -> list[Case]:
    """Those without a kernel never see the headers."""
    quick = catalogue.cases(ARCH, "quick")
    return [case for case in quick if case.kernel and not case.interpretation]


def _builds(cases: list[Case]) -> Iterator[dict[KernelSource, list[Case]]]:
    builds: dict[object, dict[KernelSource, list[Case]]] = {}
    for case in cases:
        assert case.kernel is not None
        build = builds.setdefault((case.kernel.includes, case.kernel.sub_group_size), {})
        build.setdefault(case.kernel, []).append(case)
    yield from builds.values()


def _run_stages(sycl_src: Path, stages: list[list[str]], report: Connection) -> None:
    """Before each step, reports the outcome if that step should kill the process."""
    os.environ["PYJM_SYCL_SRC"] = str(sycl_src)
    target = Target("cpu", arch=ARCH, backend="portable")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the driver asks for a bug report on a crash
    by_id = {case.id: case for case in deciding_cases()}
    for build in (each for ids in stages for each in _builds([by_id[name] for name in ids])):
        source = source_of(list(build), ARCH, "portable")
        for kernel, cases in build.items():
            report.send(Outcome("broken", f"building {kernel.name} ended the process"))
            try:
                built = load_kernel(source, kernel.name, target.queue, reuse_machine_code=False)
                for case in cases:
                    report.send(Outcome("crashed", case.id))
                    if not _passes(case, target, built):
                        report.send(Outcome("wrong", case.id))
                        return
            except Exception as error:  # of the compiler or the suite: the fault was not seen
                log = error.log if isinstance(error, pyjm.CompileError) else repr(error)
                report.send(Outcome("broken", log[:2000]))
                return
    report.send(Outcome("passed"))


def _passes(case: Case, target: Target, kernel: DeviceKernel) -> bool:
    rng = np.random.default_rng(zlib.crc32(case.id.encode()))
    try:
        case.run(_Context(target, rng, ProvenKernel(kernel)))
    except (Mismatch, DidNotRun):
        return False
    except Unsupported:
        pass
    return True


def first_failure(sycl_src: Path, stages: list[list[str]]) -> Outcome:
    """Runs lists of case IDs in a process of their own, since a fault may write anywhere."""
    spawn = multiprocessing.get_context("spawn")
    reports, far_end = spawn.Pipe(duplex=False)
    child = spawn.Process(target=_run_stages, args=(sycl_src, stages, far_end))
    child.start()
    far_end.close()
    outcome = Outcome("broken", "no device could be opened")
    try:
        while reports.poll(SECONDS_FOR_A_STEP):
            outcome = reports.recv()
        return Outcome("hung", outcome.detail) if outcome.kind == "crashed" else outcome
    except EOFError:
        return outcome
    finally:
        child.kill()
        child.join()


def try_fault(fault: Fault, original: Path, cases: list[Case]) -> Outcome:
    """First the first suspect's kernel, then the other suspects, then the rest of the level."""
    suspects = [case for case in cases if fnmatchcase(case.id, fault.suspects)]
    stages = (
        [case.id for case in suspects if case.kernel == suspects[0].kernel],
        [case.id for case in suspects if case.kernel != suspects[0].kernel],
        [case.id for case in cases if not fnmatchcase(case.id, fault.suspects)],
    )
    with tempfile.TemporaryDirectory(prefix="pyjm-mutant-") as folder:
        mutant = Path(shutil.copytree(original, Path(folder) / "sycl_src"))
        (mutant / "include" / "pyjm" / fault.header).write_text(mutated_text(fault, original))
        return first_failure(mutant, list(stages))


def run(faults: list[Fault], original: Path) -> bool:
    cases, catchers, missed = deciding_cases(), set(), []
    for fault in faults:
        started = time.monotonic()
        outcome = try_fault(fault, original, cases)
        if outcome.is_catch:
            catchers.add(outcome.detail)
        else:
            missed.append(fault.name)
        verdict = "caught" if outcome.is_catch else "MISSED"
        seconds = time.monotonic() - started
        print(
            f"{verdict} {fault.name:32} {seconds:5.1f} s  {outcome.kind} {outcome.detail}",
            flush=True,
        )
    control = first_failure(original, [sorted(catchers)])
    if control.kind != "passed":
        print(f"Nothing is shown: with no fault planted, {control.kind} {control.detail}")
        return False
    print(f"The quick level caught {len(faults) - len(missed)} of {len(faults)} faults.")
    return not missed


def main() -> int:
    by_name = {fault.name: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all of them")
    names = parser.parse_args().names or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        parser.error(f"no fault is named {unknown[0]}; there are {', '.join(by_name)}")
    with tempfile.TemporaryDirectory(prefix="pyjm-mutation-") as folder:
        os.environ["PYJM_CACHE_DIR"] = folder  # a mutant's kernels are of no use afterwards
        original = Path(shutil.copytree(SYCL_SRC, Path(folder) / "sycl_src"))
        return 0 if run([by_name[name] for name in names], original) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs cases of the suite, or products, on a copy of the headers, until one fails."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from mutation_products import PRODUCTS

import pyjm
from pyjm._devices.loading import DeviceKernel, load_kernel
from pyjm._devices.target import Target
from pyjm._simulator.driver_reports import take_broken_rules
from pyjm.conformance.plugin.builds import source_of
from pyjm.conformance.plugin.catalogue import suite
from pyjm.conformance.plugin.functions import CaseFunction
from pyjm.conformance.plugin.receipts import DidNotRun, launch_with_receipt
from pyjm.testing import Case, Device, KernelSource, Mismatch, Unsupported

ARCH = "pvc"
SECONDS_FOR_A_STEP = 600
_DEVICES = {"portable": "cpu", "native": "level_zero:gpu:0"}


@dataclass(frozen=True)
class Outcome:
    kind: str  # passed, wrong, forbidden (a product's 2D message), crashed, hung, broken
    detail: str = ""  # the name of the case or product, or what is broken

    @property
    def is_catch(self) -> bool:
        return self.kind in ("wrong", "forbidden", "crashed", "hung")


def deciding_cases() -> list[Case]:
    """Those without a kernel never see the headers. Generated programs are measured apart."""
    quick = [case for case in suite(ARCH, "quick").cases if not case.id.startswith("generated.")]
    return [case for case in quick if case.kernel and not case.interpretation]


def _builds(cases: list[Case]) -> Iterator[dict[KernelSource, list[Case]]]:
    builds: dict[object, dict[KernelSource, list[Case]]] = {}
    for case in cases:
        assert case.kernel is not None
        build = builds.setdefault((case.kernel.includes, case.kernel.sub_group_size), {})
        build.setdefault(case.kernel, []).append(case)
    yield from builds.values()


def _run_case(test: CaseFunction, case: Case, target: Target, built: DeviceKernel) -> str:
    def launch(_: KernelSource, *ranges_and_arguments: object) -> None:
        launch_with_receipt(built, target.queue, *ranges_and_arguments)

    try:
        test.call(Device(case, target, 0, launch))
    except (Mismatch, DidNotRun):
        return "wrong"
    except Unsupported:
        pass
    return "passed"


def _run_product(name: str, target: Target) -> str:
    take_broken_rules()
    result, expected = PRODUCTS[name](target)
    if not np.array_equal(np.asarray(result), expected):
        return "wrong"
    return "forbidden" if take_broken_rules() else "passed"


def _steps(
    stages: list[list[str]], target: Target, report: Connection
) -> Iterator[tuple[str, Callable[[], str]]]:
    """Each name with its run. Before a step, reports the outcome if it should kill the process."""
    catalogue = suite(ARCH, "quick")
    by_id = {case.id: case for case in catalogue.cases}
    for names in stages:
        for build in _builds([by_id[name] for name in names if name not in PRODUCTS]):
            source = source_of(list(build), ARCH, target.backend)
            for kernel, cases in build.items():
                report.send(Outcome("broken", f"building {kernel.name} ended the process"))
                built = load_kernel(source, kernel.name, target.queue, reuse_machine_code=False)
                for case in cases:
                    report.send(Outcome("crashed", case.id))
                    test = catalogue.test_by_case_id[case.id]
                    yield case.id, partial(_run_case, test, case, target, built)
        for name in filter(PRODUCTS.__contains__, names):
            # A product includes its build, and no simulated kernel can end the process.
            report.send(Outcome("broken", f"{name} ended the process"))
            yield name, partial(_run_product, name, target)


def is_fault_of_the_kernel(error: Exception) -> bool:
    """What the simulator lacks stops a launch too, but says nothing about the kernel."""
    return "fault in kernel" in str(error) and "the simulator lacks" not in str(error)


def _run_stages(sycl_src: Path, backend: str, stages: list[list[str]], report: Connection) -> None:
    os.environ["PYJM_SYCL_SRC"] = str(sycl_src)
    target = Target(_DEVICES[backend], arch=ARCH, backend=backend)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the driver asks for a bug report on a crash
    name = ""
    try:
        for name, step in _steps(stages, target, report):
            if (kind := step()) != "passed":
                return report.send(Outcome(kind, name))
    except Exception as error:
        if is_fault_of_the_kernel(error):
            return report.send(Outcome("crashed", name))
        # It is the compiler's or the suite's: the fault was not seen.
        log = error.log if isinstance(error, pyjm.CompileError) else repr(error)
        return report.send(Outcome("broken", log[:2000]))
    return report.send(Outcome("passed"))


def first_failure(sycl_src: Path, backend: str, stages: list[list[str]]) -> Outcome:
    """Runs lists of names in a process of their own, since a fault may write anywhere."""
    spawn = multiprocessing.get_context("spawn")
    reports, far_end = spawn.Pipe(duplex=False)
    child = spawn.Process(target=_run_stages, args=(sycl_src, backend, stages, far_end))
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

"""Runs a case's kernels on one device, and turns whatever happens into a record."""

import time
import traceback
from dataclasses import replace
from pathlib import Path

import pytest

from pyjm._compiler.disk_space import disk_full_error, is_disk_full
from pyjm._devices.loading import DeviceKernel, load_kernel
from pyjm._devices.target import Target
from pyjm._errors import DiskFullError
from pyjm._simulator.driver_reports import DEVICE_NAME, take_broken_rules
from pyjm._testing.arguments import DriverArgument
from pyjm._testing.cases import Case
from pyjm._testing.device import Device, Range
from pyjm._testing.failures import InterpretationMismatch, KnownFault, Mismatch, Unsupported
from pyjm._testing.kernels import KernelSource

from ..reports.model import Outcome, Record, Stage
from .batches import Build
from .builds import Builder, BuildFailed
from .known_gaps import excused_by_gap, is_switched_off
from .machine_code import check_machine_code
from .modules import SUITE_FOLDER
from .plan import Settings
from .receipts import EMPTY_KERNEL, DidNotRun, launch_with_receipt
from .workspace import Failure, WorkerFiles, Workspace, shortened

_NEVER_LAUNCHED = Failure("fail", "unproven", "the case ended without launching its kernel")


def record_of(case: Case, device: str, settings: Settings, failure: Failure | None) -> Record:
    success: Outcome = "built" if settings.compile_only else "pass"
    row, column = case.cell or ("", "")
    record = Record(case.id, device, success, case.rule or "", row, column)
    details = vars(failure) if failure else {}
    record = replace(record, interpretation=case.interpretation or "", **details)
    return excused_by_gap(record, case.kernel, settings)


def _excused_by_case(record: Record, error: BaseException | None) -> Record:
    """Only the case can tell whether its wrong result is the one that an excuse describes."""
    if isinstance(error, KnownFault):
        return record.excused("known_fault", error.cause)
    if isinstance(error, InterpretationMismatch) and record.interpretation:
        return record.excused("interpretation", record.interpretation)
    return record


class Executor:
    """Follows one case at a time, from `begin` to `finish`. In between, pytest runs its test."""

    def __init__(
        self, settings: Settings, device: str, workspace: Workspace, files: WorkerFiles
    ) -> None:
        self._settings = settings
        self._device = device
        self._files = files
        self._builder = Builder(settings, workspace, files)
        self._last_loaded: tuple[KernelSource, DeviceKernel] | None = None
        self._empty: DeviceKernel | None = None
        self._target = None
        if not settings.compile_only:
            self._target = Target(device, arch=settings.arch, backend=settings.backend)
        self._is_simulated = self._target is not None and self._target.device.name == DEVICE_NAME
        self.device_is_suspect = False  # an error of the runtime may have cost it its context

    def device_for(self, case: Case) -> Device:
        assert self._target is not None
        return Device(case, self._target, self._settings.seed, self._launch)

    def begin(self, case: Case, build: Build) -> None:
        """`build` has the kernels that are compiled together with the case's."""
        self._case, self._build = case, build
        self._started = time.monotonic()
        self._launches = 0  # those that are proven to have run
        self._own_kernel_ran = False
        self._seconds_building = 0.0
        self._resume_the_clock()

    def require_support(self) -> None:
        if is_switched_off(self._case.kernel, self._settings):
            raise Unsupported("checked access and prefetch need --load-store-opt 3")

    def compile(self, kernel: KernelSource) -> None:
        """All that --compile-only does with a kernel."""
        settings = self._settings
        _, spirv = self._builder.translate(kernel, self._build)
        self._builder.attempt(
            "build",
            (self._device, repr(kernel)),
            lambda: check_machine_code(
                kernel, spirv, settings.arch, block_io=settings.allows_block_io
            ),
        )

    def finish(self, error: BaseException | None) -> Record:
        """`error` is what the test raised. Raises DiskFullError, for which no case is to blame."""
        if isinstance(error, DiskFullError):
            raise error
        if error and is_disk_full(error):
            raise disk_full_error(error) from None
        self.device_is_suspect = isinstance(error, RuntimeError | MemoryError)
        case = self._case
        failure = None if error is None else self._failure_from(error)
        came_to_a_result = failure is None or failure.stage == "result"
        if self._target and case.kernel and came_to_a_result and not self._own_kernel_ran:
            failure = replace(failure, stage="unproven") if failure else _NEVER_LAUNCHED
        output = self._files.take_output()
        if failure and output:
            failure = replace(failure, log=shortened(f"{failure.log}\n{output}"))
        return replace(
            _excused_by_case(record_of(case, self._device, self._settings, failure), error),
            launches=self._launches,
            seconds=round(time.monotonic() - self._started, 4),
            broken_2d_rules=take_broken_rules() if self._is_simulated else (),
        )

    def _resume_the_clock(self) -> None:
        """A case's time limit does not count its builds."""
        spent = time.monotonic() - self._started - self._seconds_building
        self._files.begin("case", self._case.id, self._settings.case_timeout, spent)

    def _launch(
        self, kernel: KernelSource, whole: Range, local: Range, arguments: list[DriverArgument]
    ) -> None:
        assert self._target is not None
        launch_with_receipt(self._load(kernel), self._target.queue, whole, local, arguments)
        self._launches += 1
        self._own_kernel_ran |= kernel == self._case.kernel

    def _load(self, kernel: KernelSource) -> DeviceKernel:
        """A kernel is built on first use, so a case that finds itself unsupported builds none."""
        if self._last_loaded is None or self._last_loaded[0] != kernel:
            started = time.monotonic()
            try:
                self._last_loaded = kernel, self._build_for_device(kernel)
            finally:
                self._seconds_building += time.monotonic() - started
                self._resume_the_clock()
        return self._last_loaded[1]

    def _build_for_device(self, kernel: KernelSource) -> DeviceKernel:
        target = self._target
        assert target is not None
        build = self._build if kernel in self._build else [kernel]
        source, _ = self._builder.translate(kernel, build)
        reuse = not (self._settings.rebuilds_on_gpus and target.device.is_gpu)
        return self._builder.attempt(
            "build",
            (self._device, repr(kernel)),
            lambda: load_kernel(source, kernel.name, target.queue, reuse_machine_code=reuse),
        )

    def _failure_from(self, error: BaseException) -> Failure:
        if isinstance(error, BuildFailed):
            return error.failure
        if isinstance(error, Unsupported | pytest.skip.Exception):
            return Failure("unsupported", "", str(error))
        if isinstance(error, DidNotRun):
            if self._runs_an_empty_kernel():
                return Failure("fail", "launch", f"{error}. The device does run an empty kernel.")
            return Failure("fail", "unproven", f"{error}. Nor does the device run an empty kernel.")
        if isinstance(error, Mismatch):
            stage: Stage = "build" if self._settings.compile_only else "result"
            return Failure("fail", stage, shortened(str(error)), cell_map=error.cell_map)
        log = shortened("".join(traceback.format_exception(error)))
        if isinstance(error, AssertionError):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            # The suite's own assertions are about itself, and never about a result.
            if SUITE_FOLDER not in Path(frame.filename).resolve().parents:
                message = str(error) or f"failed: {frame.line}"  # a bare `assert` has none
                return Failure("fail", "result", shortened(message), log)
        return Failure("fail", "run", shortened(f"{type(error).__name__}: {error}"), log)

    def _runs_an_empty_kernel(self) -> bool:
        """Tells a kernel that its compiler has emptied from a device that executes nothing."""
        assert self._target is not None
        try:
            self._empty = self._empty or self._load(EMPTY_KERNEL)
            launch_with_receipt(self._empty, self._target.queue, (1,), (1,), [])
        except DiskFullError:
            raise
        except (BuildFailed, DidNotRun, RuntimeError, MemoryError):
            return False
        return True

"""Runs one case, in a worker, and turns whatever happens into a record."""

import hashlib
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from pyjm._compiler.disk_space import disk_full_error, is_disk_full
from pyjm._devices.loading import DeviceKernel, load_kernel
from pyjm._devices.target import Target
from pyjm._errors import DiskFullError
from pyjm._simulator.driver_reports import DEVICE_NAME, take_broken_rules

from ..case import Case, KernelSource, KnownFault, Mismatch, OtherReading, Unsupported
from ..reports.model import Outcome, Record, Stage
from . import machine_code as compile_only
from .batches import Build
from .builds import Builder, BuildFailed
from .known_gaps import excused_by_gap, is_switched_off
from .plan import Settings
from .receipts import EMPTY_KERNEL, DidNotRun, ProvenKernel
from .workspace import Failure, WorkerFiles, Workspace, shortened

_NEVER_LAUNCHED = Failure("fail", "unproven", "the case ended without launching its kernel")


def record_of(case: Case, device: str, settings: Settings, failure: Failure | None) -> Record:
    success: Outcome = "built" if settings.compile_only else "pass"
    record = Record(
        case.id, device, success, case.rule, *case.cell, interpretation=case.interpretation or ""
    )
    if failure:
        record = replace(record, **vars(failure))
    return excused_by_gap(record, case.kernel, settings)


def _excused_by_case(record: Record, error: BaseException | None) -> Record:
    """Only the case can tell whether its wrong result is the one that an excuse describes."""
    if isinstance(error, KnownFault):
        return record.excused("known_fault", error.cause)
    if isinstance(error, OtherReading) and record.interpretation:
        return record.excused("interpretation", record.interpretation)
    return record


class CaseContext:
    """The kernel is built on first use, so a case that finds itself unsupported builds none."""

    def __init__(self, target: Target, seed: list[int], load: Callable[[], DeviceKernel]) -> None:
        self.target = target
        self._seed = seed
        self._load = load
        self._kernel: ProvenKernel | None = None

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @property
    def kernel(self) -> ProvenKernel:
        self._kernel = self._kernel or ProvenKernel(self._load())
        return self._kernel

    @property
    def launches(self) -> int:
        return self._kernel.launches if self._kernel else 0


class Executor:
    def __init__(
        self, settings: Settings, device: str, workspace: Workspace, files: WorkerFiles
    ) -> None:
        self._settings = settings
        self._device = device
        self._files = files
        self._builder = Builder(settings, workspace, files)
        self._loaded: tuple[KernelSource, DeviceKernel] | None = None
        self._empty: DeviceKernel | None = None
        self._target = None
        if not settings.compile_only:
            self._target = Target(device, arch=settings.arch, backend=settings.backend)
        self.device_is_suspect = False

    def run(self, case: Case, build: Build) -> Record:
        started = time.monotonic()
        self._begin(case)
        context = self._context_of(case, build, self._target) if self._target else None
        error = self._error_of(case, build, context)
        failure = self._failure_from(error, case) if error else None
        launches = context.launches if context else 0
        has_verdict = failure is None or failure.stage == "result"
        if context and case.kernel and has_verdict and not launches:
            failure = replace(failure, stage="unproven") if failure else _NEVER_LAUNCHED
        self._files.begin("idle")
        output = self._files.take_output()
        if failure and output:
            failure = replace(failure, log=shortened(f"{failure.log}\n{output}"))
        record = _excused_by_case(record_of(case, self._device, self._settings, failure), error)
        if self._target and self._target.device.name == DEVICE_NAME:
            record = replace(record, broken_2d_rules=take_broken_rules())
        return replace(record, launches=launches, seconds=round(time.monotonic() - started, 4))

    def _begin(self, case: Case) -> None:
        self._files.begin("case", case.id, self._settings.case_timeout)

    def _context_of(self, case: Case, build: Build, target: Target) -> CaseContext:
        def load() -> DeviceKernel:
            if case.kernel is None:
                raise AttributeError(f"{case.id} has no kernel")
            if not (self._loaded and self._loaded[0].name == case.kernel.name):
                self._loaded = case.kernel, self._load(case.kernel, build, target)
                self._begin(case)
            return self._loaded[1]

        seed = [self._settings.seed, int.from_bytes(hashlib.sha256(case.id.encode()).digest()[:8])]
        return CaseContext(target, seed, load)

    def _error_of(
        self, case: Case, build: Build, context: CaseContext | None
    ) -> BaseException | None:
        """Performs the case. Without a context, that is only to compile its kernel."""
        try:
            if is_switched_off(case.kernel, self._settings):
                raise Unsupported("checked access and prefetch need --load-store-opt 3")
            if context:
                case.run(context)
            else:
                self._compile(case, build)
        except DiskFullError:
            raise
        except (Exception, SystemExit) as error:
            if is_disk_full(error):
                raise disk_full_error(error) from None
            self.device_is_suspect = isinstance(error, RuntimeError | MemoryError)
            return error
        return None

    def _failure_from(self, error: BaseException, case: Case) -> Failure:
        if isinstance(error, BuildFailed):
            return error.failure
        if isinstance(error, Unsupported):
            return Failure("unsupported", "", str(error))
        if isinstance(error, DidNotRun):
            if self._runs_an_empty_kernel(case):
                return Failure("fail", "launch", f"{error}. The device does run an empty kernel.")
            return Failure("fail", "unproven", f"{error}. Nor does the device run an empty kernel.")
        if isinstance(error, Mismatch):
            stage: Stage = "build" if self._settings.compile_only else "result"
            return Failure("fail", stage, shortened(str(error)), cell_map=error.cell_map)
        message = shortened(f"{type(error).__name__}: {error}")
        log = shortened("".join(traceback.format_exception(error)))
        return Failure("fail", "run", message, log)

    def _runs_an_empty_kernel(self, case: Case) -> bool:
        """Tells a kernel that its compiler has emptied from a device that executes nothing."""
        assert self._target is not None
        try:
            self._empty = self._empty or self._load(EMPTY_KERNEL, [EMPTY_KERNEL], self._target)
            self._begin(case)
            ProvenKernel(self._empty).launch(self._target.queue, (1,), (1,), [])
        except DiskFullError:
            raise
        except (BuildFailed, DidNotRun, RuntimeError, MemoryError):
            return False
        return True

    def _compile(self, case: Case, build: Build) -> None:
        kernel, settings = case.kernel, self._settings
        assert kernel is not None
        _, spirv = self._builder.translate(kernel, build)
        self._builder.attempt(
            "build",
            (self._device, kernel.name),
            lambda: compile_only.check_kernel(
                kernel, spirv, settings.arch, block_io=settings.allows_block_io
            ),
        )

    def _load(self, kernel: KernelSource, build: Build, target: Target) -> DeviceKernel:
        source, _ = self._builder.translate(kernel, build)

        def build_for_device() -> DeviceKernel:
            # On a GPU, the driver's compiler is what is under test.
            reuse = not target.device.is_gpu
            return load_kernel(source, kernel.name, target.queue, reuse_machine_code=reuse)

        return self._builder.attempt("build", (self._device, kernel.name), build_for_device)

"""Runs one case, in a worker, and turns whatever happens into a record."""

import hashlib
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from pyjm._errors import NoRoomError
from pyjm._runtime.program import DeviceKernel, load_kernel
from pyjm._runtime.room import is_full, no_room
from pyjm._runtime.target import Target

from .. import compile_only
from ..case import Case, KernelSource, KnownFault, Mismatch, Unsupported
from ..reports.model import FAILURES, Outcome, Record
from .batches import Build
from .builds import Builder, BuildFailed
from .known_gaps import is_switched_off, known_gap
from .plan import Settings
from .workspace import Failure, WorkerFiles, Workspace, shortened


def record_of(
    case: Case, device: str, settings: Settings, failure: Failure | None, *, has_run: bool
) -> Record:
    """`has_run` is false if the failure is the build's."""
    success: Outcome = "built" if settings.compile_only else "pass"
    record = Record(
        case.id, device, success, case.rule, *case.cell, interpretation=case.interpretation or ""
    )
    if failure:
        record = replace(record, **vars(failure))
    ran_wrongly = has_run and record.outcome in FAILURES
    if gap := known_gap(case.kernel, settings, ran_wrongly=ran_wrongly):
        return record.excused("gap", gap)
    if case.interpretation and ran_wrongly:
        return record.excused("interpretation", case.interpretation)
    return record


def _failure_from(error: BaseException) -> Failure:
    if isinstance(error, Unsupported):
        return Failure("unsupported", str(error))
    if isinstance(error, Mismatch):
        return Failure("fail", shortened(str(error)), cell_map=error.cell_map)
    message = shortened(f"{type(error).__name__}: {error}")
    return Failure("fail", message, shortened("".join(traceback.format_exception(error))))


class CaseContext:
    """The kernel is built on first use, so a case that finds itself unsupported builds none."""

    def __init__(self, target: Target, seed: list[int], load: Callable[[], DeviceKernel]) -> None:
        self.target = target
        self._seed = seed
        self._load = load

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    @cached_property
    def kernel(self) -> DeviceKernel:
        return self._load()


class Executor:
    def __init__(
        self, settings: Settings, device: str, workspace: Workspace, files: WorkerFiles
    ) -> None:
        self._settings = settings
        self._device = device
        self._files = files
        self._builder = Builder(settings, workspace, files)
        self._loaded: tuple[KernelSource, DeviceKernel] | None = None
        self._target = None
        if not settings.compile_only:
            self._target = Target(device, arch=settings.arch, backend=settings.backend)
        self.device_is_suspect = False

    def run(self, case: Case, build: Build) -> Record:
        started = time.monotonic()
        self._begin(case)
        failure, known_cause, has_run = None, None, not self._settings.compile_only
        try:
            self._perform(case, build)
        except BuildFailed as error:
            failure, has_run = error.failure, False
        except KnownFault as fault:
            failure, known_cause = _failure_from(fault), fault.cause
        except NoRoomError:
            raise
        except (Exception, SystemExit) as error:
            if is_full(error):
                raise no_room(error) from None
            failure = _failure_from(error)
            self.device_is_suspect = isinstance(error, RuntimeError | MemoryError)
        self._files.begin("idle")
        output = self._files.take_output()
        if failure and output:
            failure = replace(failure, log=shortened(f"{failure.log}\n{output}"))
        record = record_of(case, self._device, self._settings, failure, has_run=has_run)
        if known_cause:
            record = record.excused("known_fault", known_cause)
        return replace(record, seconds=round(time.monotonic() - started, 4))

    def _begin(self, case: Case) -> None:
        self._files.begin("case", case.id, self._settings.case_timeout)

    def _perform(self, case: Case, build: Build) -> None:
        if is_switched_off(case.kernel, self._settings):
            raise Unsupported("checked access and prefetch need --load-store-opt 3")
        if self._target is None:
            self._compile(case, build)
            return
        target = self._target
        seed = [self._settings.seed, int.from_bytes(hashlib.sha256(case.id.encode()).digest()[:8])]
        case.run(CaseContext(target, seed, lambda: self._load(case, build, target)))

    def _compile(self, case: Case, build: Build) -> None:
        kernel, settings = case.kernel, self._settings
        assert kernel is not None
        _, spirv = self._builder.translate(kernel, build)
        self._builder.attempt(
            (self._device, kernel.name),
            lambda: compile_only.check_kernel(
                kernel, spirv, settings.arch, block_io=settings.allows_block_io
            ),
        )

    def _load(self, case: Case, build: Build, target: Target) -> DeviceKernel:
        kernel = case.kernel
        if kernel is None:
            raise AttributeError(f"{case.id} has no kernel")
        if self._loaded and self._loaded[0].name == kernel.name:
            return self._loaded[1]
        source, _ = self._builder.translate(kernel, build)

        def build_for_device() -> DeviceKernel:
            # On a GPU, the driver's compiler is what is under test.
            reuse = not target.device.is_gpu
            return load_kernel(source, kernel.name, target.queue, reuse_machine_code=reuse)

        self._loaded = kernel, self._builder.attempt((self._device, kernel.name), build_for_device)
        self._begin(case)
        return self._loaded[1]

"""Compiles kernels together, and finds the one to blame when that goes wrong."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar

from pyjm._compiler.source import Source
from pyjm._compiler.translation import translate
from pyjm._devices.backends import BACKENDS
from pyjm._errors import CompileError, DeviceError, DiskFullError

from ..case import KernelSource
from .batches import Build, split_evenly
from .plan import Settings
from .workspace import Failure, WorkerFiles, Workspace, shortened

# Halving would cost a hanging compiler's timeout seven times; this costs it three times.
_PARTS_OF_A_FAILED_BUILD = 8

Result = TypeVar("Result")


class BuildFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def source_of(build: Build, arch: str, backend: str) -> Source:
    return BACKENDS[backend].source(
        "\n".join(kernel.definition for kernel in build),
        arch=arch,
        includes=build[0].includes,
        sub_group_size=build[0].sub_group_size,
    )


class Builder:
    """Failures go to the workspace, where the supervisor adds those that killed a worker."""

    def __init__(self, settings: Settings, workspace: Workspace, files: WorkerFiles) -> None:
        self._settings = settings
        self._workspace = workspace
        self._files = files

    def attempt(
        self,
        stage: Literal["source", "build"],
        subject: tuple[str, ...],
        action: Callable[[], Result],
    ) -> Result:
        """Runs a compiler under the build timeout, unless it has failed on `subject` before."""
        key = self._workspace.build_key(stage, *subject)
        self._files.begin("idle")
        with self._workspace.sole_builder(key):
            if failure := self._workspace.failure_of(key):
                raise BuildFailed(failure)
            self._files.begin(stage, key, self._settings.build_timeout)
            try:
                return action()
            except DiskFullError:
                raise
            except (CompileError, DeviceError) as error:
                headline, _, rest = str(error).partition("\n")
                log = f"{getattr(error, 'log', '') or rest}\n{self._files.take_output()}"
                failure = Failure("fail", stage, f"build failure: {headline}", shortened(log))
                self._workspace.record_failure(key, failure)
                raise BuildFailed(failure) from None
            finally:
                self._files.begin("idle")

    def translate(self, kernel: KernelSource, build: Build) -> tuple[Source, bytes]:
        """The largest part of `build` that holds `kernel` and compiles, and the kernel's SPIR-V."""
        while True:
            try:
                source, modules = self._translate_all(build)
                break
            except BuildFailed:
                if len(build) == 1:
                    raise
            # If the headers or the compiler are broken, there is no culprit to look for.
            empty = replace(kernel, name="empty", definition="PYJM_KERNEL(1) empty() {}")
            self._translate_all([empty])
            parts = split_evenly(build, _PARTS_OF_A_FAILED_BUILD)
            build = next(part for part in parts if kernel in part)
        if kernel.name not in modules:
            message = f"the compiler gave no code for {kernel.name}"
            raise BuildFailed(Failure("fail", "source", message))
        return source, modules[kernel.name]

    def _translate_all(self, build: Build) -> tuple[Source, dict[str, bytes]]:
        source = source_of(build, self._settings.arch, self._settings.backend)
        return source, self.attempt("source", (source.text,), lambda: translate(source))

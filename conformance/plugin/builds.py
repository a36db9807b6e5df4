"""Compiles kernels together, and finds the one to blame when that goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Literal, TypeVar

from pyjm._compiler import user_headers
from pyjm._compiler.source import Source
from pyjm._compiler.translation import is_translated, translate
from pyjm._devices.backends import BACKENDS
from pyjm._errors import CompileError, DeviceError, DiskFullError
from pyjm._testing.cases import Case
from pyjm._testing.kernels import KernelSource

from .batches import Build, group_builds, kernels_of, make_batches, split_evenly
from .known_gaps import gaps_of_kernel
from .plan import Batch, Settings
from .receipts import definition_of
from .workspace import Failure, WorkerFiles, Workspace, shortened

# Halving would cost a hanging compiler's timeout seven times; this costs it three times.
_PARTS_OF_A_FAILED_BUILD = 8

Result = TypeVar("Result")


class BuildFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(f"{failure.message}\n{failure.log}".strip())
        self.failure = failure


def source_of(build: Build, arch: str, backend: str) -> Source:
    """One translation unit. The kernels of a build differ in nothing but their definitions."""
    first = build[0]
    head, options = _head_and_options(
        tuple(first.includes), tuple(first.include_dirs), first.preamble
    )
    body = "\n".join([head, *map(definition_of, build)])
    return BACKENDS[backend].source(
        body, arch=arch, sub_group_size=first.sub_group_size, options=options
    )


@cache
def _head_and_options(
    includes: tuple[str, ...], include_dirs: tuple[str | Path, ...], preamble: str
) -> tuple[str, list[str]]:
    lines = [
        "#define PYJM_WORKAROUNDS 0",  # a case judges the compiler, so none may stand between them
        *(f"#include <{name}>" for name in includes),
        preamble,
    ]
    options = [f"-I{Path(folder).absolute()}" for folder in include_dirs]
    # The cache knows only pyjm's own headers. The stamp changes with any other that is included.
    return "\n".join([*lines, user_headers.stamp("\n".join(lines), options)]), options


def builds_of(whole_level: Sequence[Case], settings: Settings) -> list[Build]:
    """They come from the whole level, so that any selection finds the same ones in the cache."""
    return group_builds(kernels_of(whole_level).values(), partial(_has_known_gap, settings))


def plan_batches(
    selected: Sequence[Case], builds: Sequence[Build], settings: Settings
) -> tuple[Batch, ...]:
    return make_batches(
        selected,
        builds,
        is_cached=lambda build: is_translated(source_of(build, settings.arch, settings.backend)),
        is_suspect=partial(_has_known_gap, settings),
    )


def part_with(kernel: KernelSource, failed: Build) -> Build:
    """What is tried next for `kernel`, after its build has failed."""
    return next(part for part in split_evenly(failed, _PARTS_OF_A_FAILED_BUILD) if kernel in part)


def _has_known_gap(settings: Settings, kernel: KernelSource) -> bool:
    return bool(gaps_of_kernel(kernel, settings))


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
            empty = replace(kernel, name="empty", parameters="", body="")
            self._translate_all([empty])
            build = part_with(kernel, build)
        if kernel.name not in modules:
            message = f"the compiler gave no code for {kernel.name}"
            raise BuildFailed(Failure("fail", "source", message))
        return source, modules[kernel.name]

    def _translate_all(self, build: Build) -> tuple[Source, dict[str, bytes]]:
        source = source_of(build, self._settings.arch, self._settings.backend)
        return source, self.attempt("source", tuple(map(repr, build)), lambda: translate(source))

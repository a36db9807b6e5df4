"""The SPIR-V and the listing of a case's kernel. Both compilers run in processes of their own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pyjm._compiler.isa.build import compiler_version, machine_code
from pyjm._compiler.translation import is_translated, translate
from pyjm._devices.backends import BACKENDS
from pyjm._errors import CompileError, DeviceError, DiskFullError
from pyjm._testing.kernels import KernelSource

from ..plugin.batches import Build
from ..plugin.builds import part_with, source_of
from ..plugin.plan import Settings
from ..reports.model import Record


@dataclass(frozen=True)
class Binaries:
    spirv: bytes = b""
    listing: str = ""
    compiler: str = ""  # the one that made the listing, or tried to
    why_missing: str = ""  # of the first of the two that is
    log: str = ""  # of a compiler that failed


class BinaryMaker:
    """The cases of a kernel come one after another, so it remembers only the last kernel's."""

    def __init__(self, settings: Settings, builds: Iterable[Build]) -> None:
        self._settings = settings
        self._build_of = {kernel.name: build for build in builds for kernel in build}
        self._last: tuple[KernelSource, Binaries] | None = None

    def of(self, kernel: KernelSource, record: Record) -> Binaries:
        if record.stage == "source":
            return Binaries(why_missing="the SYCL compiler made no SPIR-V of the kernel")
        if self._last is None or self._last[0] != kernel:
            self._last = kernel, self._make(kernel, record)
        return self._last[1]

    def _make(self, kernel: KernelSource, record: Record) -> Binaries:
        arch, made = self._settings.arch, Binaries()
        try:
            made = Binaries(self._spirv(kernel))
            if not BACKENDS[self._settings.backend].uses_matrix_engine:
                return replace(made, why_missing="a portable run makes no code for a matrix engine")
            if record.stage == "build" and record.actual_outcome == "timeout":
                return replace(made, why_missing="the kernel's build did not finish")
            made = replace(made, compiler=compiler_version(arch))
            return replace(made, listing=machine_code(made.spirv, arch)[kernel.name].listing)
        except DiskFullError:
            raise
        except (CompileError, DeviceError, ValueError) as error:
            reason = str(error).partition("\n")[0].removesuffix(".")
            return replace(made, why_missing=reason, log=getattr(error, "log", ""))

    def _spirv(self, kernel: KernelSource) -> bytes:
        """From the part of its build that the run left in the cache, or else compiled alone."""
        arch, backend = self._settings.arch, self._settings.backend
        build = self._build_of.get(kernel.name, [kernel])
        while len(build) > 1 and not is_translated(source_of(build, arch, backend)):
            build = part_with(kernel, build)
        modules = translate(source_of(build, arch, backend))
        if kernel.name not in modules:
            raise CompileError(f"the compiler gave no code for {kernel.name}")
        return modules[kernel.name]

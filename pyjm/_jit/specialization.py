"""A jit function for one set of argument types, as a `Kernel` that speaks of Python's lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from pyjm._compiler.isa.report import KernelReport
from pyjm._devices.backends import NATIVE, Backend
from pyjm._devices.target import Target
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.profiles import Profile, profile_named
from pyjm._jit.compiler.definition import Definition
from pyjm._jit.compiler.kernel import ArgumentType, Translation, translate
from pyjm._jit.faults import exception_for, findings_of
from pyjm._kernel.kernel import Kernel
from pyjm._rules.verdict import enforce, verdict_of
from pyjm._sanitizer.module import Outcome

# Unrolled, the portable back end is several times faster, but builds a larger tile too slowly.
_LARGEST_UNROLLED_TILE = 512  # elements
_USERS_FRAME = 5  # above `_report`, the Kernel's call, `launch`, and the jit function's


@dataclass(frozen=True, repr=False)
class Specialization:
    """What `specialize` returns. Only `source` and `isa` are public."""

    _definition: Definition
    _types: Mapping[str, ArgumentType]
    _profile: Profile
    _backend: Backend
    _checks: bool

    def __repr__(self) -> str:
        return f"<pyjm.jit {self._definition.name}, specialized for {self._profile.name}>"

    @property
    def source(self) -> str:
        """The kernel in SYCL."""
        return self._kernel.translation.source

    def isa(self, arch: str = "pvc") -> KernelReport:
        """What `pyjm isa` reports: the native machine code for `arch`, without the checks."""
        kernel = replace(self, _profile=profile_named(arch), _backend=NATIVE, _checks=False)._kernel
        with kernel.hiding_diagnostics():
            return replace(kernel.isa(arch), name=self._definition.name)

    @cached_property
    def _kernel(self) -> "JitKernel":
        translation = translate(self._definition, self._types, self._profile, self._backend)
        return JitKernel(translation, self._checks, self._backend)


def kernel_of(specialization: Specialization) -> "JitKernel":
    """A property would be public for good."""
    return specialization._kernel


def is_stale(specialization: Specialization) -> bool:
    """Whether a constant that it took from outside the function has changed since."""
    kernel = vars(specialization).get("_kernel")  # if it has been compiled
    return kernel is not None and not kernel.translation.enclosing.is_unchanged()


class JitKernel(Kernel):
    def __init__(self, translation: Translation, checks: bool, backend: Backend) -> None:
        is_small = translation.largest_tile <= _LARGEST_UNROLLED_TILE
        unrolls = is_small and not checks and not backend.uses_matrix_engine
        options = ["-DPYJM_UNROLL=1"] * unrolls + ["-DPYJM_JIT_CHECKS=1"] * checks
        # <jit/surface.hpp> applies the rules, to slices too. The other checks of a Kernel look for
        # mistakes that generated code cannot make, and would take minutes to build.
        super().__init__(translation.source, translation.name, checks=False, options=options)
        self.translation = translation
        self._gap_warnings = translation.warnings if checks else ()
        self._needs_doubles = bool(re.search(r"^[^/]*\bdouble\b", translation.source, re.MULTILINE))

    def launch(self, grid: Sequence[int], lanes: int, args: list[object], target: Target) -> None:
        if self._needs_doubles and not target.device.has_aspect_fp64:
            raise DeviceError(
                self.translation.lines[0].place.explain(
                    f"a Python float has 64 bits, and {target.device.name} has no such reals. "
                    "Pass and compute np.float32 numbers instead."
                )
            )
        with self.hiding_diagnostics():
            self((grid[0], grid[1], grid[2] * lanes), (1, 1, lanes), *args, target=target)

    @contextmanager
    def hiding_diagnostics(self) -> Iterator[None]:
        try:
            yield
        except CompileError as error:
            hidden = CompileError(
                self.translation.lines[0].place.explain(
                    "this kernel is legal, but its SYCL did not build, which is a fault of pyjm or "
                    "of the driver. Report it with the function's .source and this error's .log. "
                    "Until then, use pyjm.jit(interpret=True)."
                )
            )
            hidden.log = str(error)
            raise hidden from None

    def _report(self, outcome: Outcome) -> None:
        faults, lines = outcome.faults, self.translation.lines
        if faults["error"]["kind"]:
            raise exception_for(faults["error"], lines)
        findings = list(self._gap_warnings)
        if faults["warnings"]["kind"][0]:
            records = [each for each in faults["warnings"] if each["kind"]]
            findings += [finding for each in records for finding in findings_of(each, lines)]
        if findings:
            enforce(verdict_of(findings), stacklevel=_USERS_FRAME)

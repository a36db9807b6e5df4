"""pyjm.Kernel: a user's own SYCL kernel, called from Python."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pyjm._arguments import flag
from pyjm._arrays.packed import Packed
from pyjm._arrays.pytorch import notify_autograd
from pyjm._arrays.view import View
from pyjm._compiler.isa.report import KernelReport
from pyjm._compiler.source import Source
from pyjm._compiler.user_headers import with_absolute_paths
from pyjm._devices import loading
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.gaps import gaps_of
from pyjm._hardware.profiles import profile_named
from pyjm._kernel import arguments
from pyjm._kernel.arguments import Argument, ArrayArgument, LocalMemory
from pyjm._kernel.limits import warn_of_limits
from pyjm._kernel.signature import Passing, Signature
from pyjm._kernel.staging import Staging
from pyjm._kernel.translation import UserKernel
from pyjm._rules import wording
from pyjm._rules.ignoring import rules_named, without
from pyjm._rules.verdict import enforce
from pyjm._sanitizer.module import Outcome, checked_module
from pyjm._wording import shown

_NAME = re.compile(r"(::)?[^\W\d]\w*(::\w+)*\s*(<[^;{}#\n\0]*>)?")


class Kernel:
    """The free function kernel `name` of `source`, built on first use for each target.

    `name` is a C++ expression: "gemm", "blas::gemm" or "gemm<sycl::half, 16>". With `checks`, a
    joint_matrix call that breaks a rule raises `RestrictionError`. `options` go to the compiler.
    `ignore` names rules that are not to be reported.
    """

    def __init__(
        self,
        source: str,
        name: str,
        *,
        checks: bool = True,
        options: Iterable[str] = (),
        ignore: Iterable[str] = (),
    ) -> None:
        if not isinstance(source, str):
            raise TypeError(f"source must be C++ text, not {shown(source)}. Read a file first.")
        if not isinstance(name, str):
            raise TypeError(f"name must be a string such as 'gemm', not {shown(name)}.")
        _require_plain_text("name", name)
        if not _NAME.fullmatch(name.strip()):
            raise ValueError(
                f"name {shown(name)} names no function. Write 'gemm' or 'gemm<float, 16>'."
            )
        _require_plain_text("source", source)
        source = source.removeprefix("\N{BYTE ORDER MARK}")
        self._kernel = UserKernel(source, name.strip(), flag("checks", checks), _options(options))
        self._ignored = rules_named(ignore)
        self._translated: dict[tuple[str, str], tuple[Source, Signature]] = {}

    def __repr__(self) -> str:
        return f"<pyjm.Kernel {self._kernel.name}, checks={self._kernel.checks}>"

    def __call__(
        self, global_range: object, local_range: object, *args: object, target: Target | None = None
    ) -> None:
        """Runs the kernel and waits. Ranges count work-items.

        After an error no host array has changed; a device array holds what the kernel wrote.
        """
        name = self._kernel.name
        global_size, local_size = arguments.nd_range(global_range, local_range)
        labels = [arguments.label(position) for position in range(len(args))]
        values = [arguments.memory_or_value(*pair) for pair in zip(args, labels, strict=True)]
        queues = {
            label: value.queue
            for label, value in zip(labels, values, strict=True)
            if isinstance(value, View)
        }
        target = resolve_target(target, queues)
        source, signature = self._translate(target)
        packed = [position for position, arg in enumerate(args) if isinstance(arg, Packed)]
        bound = arguments.bind(name, signature, values, packed)
        arguments.require_launchable(name, signature, local_size, target.device)
        arguments.require_local_memory(bound, target.device)
        if self._kernel.checks:
            warn_of_limits(profile_of(target), local_size, bound)
        if 0 in global_size:
            return

        try:
            module = checked_module(source, target.queue, signature.entry)
        except CompileError as error:
            raise _naming_the_gap(error, target) from None
        staging = Staging([one for one in bound if isinstance(one, ArrayArgument)], target.queue)
        passed = [_for_launch(argument, staging) for argument in bound]
        for arg, parameter in zip(args, signature.parameters, strict=True):
            if parameter.passing == Passing.POINTER:
                notify_autograd(arg)
        try:
            outcome = module.launch(
                signature.entry,
                target,
                global_size,
                local_size,
                passed,
                staging.allocations,
                staging.arrays,
            )
        except RuntimeError as error:
            raise DeviceError(f"{name} did not run on {target.device.name}: {error}") from None
        if self._ignored:
            outcome = replace(outcome, verdict=without(self._ignored, outcome.verdict))
        self._report(outcome)
        staging.write_back()

    def isa(self, arch: str = "pvc") -> KernelReport:
        """What `pyjm isa` reports: the native machine code for `arch`, without the checks."""
        return replace(self._kernel, checks=False).machine_code(profile_named(arch))

    def _report(self, outcome: Outcome) -> None:
        """Raises or warns. A jit kernel overrides this, to name the lines of its Python source."""
        enforce(outcome.verdict, stacklevel=3)

    def _translate(self, target: Target) -> tuple[Source, Signature]:
        key = (target.arch, target.backend)
        if key not in self._translated:
            self._translated[key] = self._kernel.translate(profile_of(target), backend_of(target))
        return self._translated[key]


def _naming_the_gap(error: CompileError, target: Target) -> CompileError:
    """A kernel that does not build cannot run its checks, so the driver's words have to tell."""
    gap = next((gap for gap in gaps_of(target.arch) if gap.explains(error.log)), None)
    if gap is None:
        return error
    found = wording.compiler_gap(gap, profile_of(target))
    message = str(error).removesuffix(error.log.rstrip()).strip()
    return CompileError(f"{message} [{found.rule}] {found}", error.log)


def _require_plain_text(what: str, text: str) -> None:
    if found := re.search("[\0\ud800-\udfff]", text):
        raise ValueError(
            f"{what} has the character {found[0]!r} at position {found.start()}, which no compiler "
            "takes. Decode the file in the encoding that it was saved in."
        )


def _options(options: Any) -> tuple[str, ...]:
    is_many = isinstance(options, Iterable) and not isinstance(options, str | np.ndarray)
    listed = tuple(options) if is_many else (None,)
    if not all(isinstance(option, str) for option in listed):
        raise TypeError(f"options must be strings, as in ('-DN=16',), not {shown(options)}.")
    for option in map(str, listed):
        _require_plain_text("an option", option)
        if re.match(r"-[DU]\s*PYJM_(PORTABLE|ARCH|CHECKS|SUB_GROUP_SIZE)\b", option):
            raise ValueError(
                f"option {option} would be ignored: that setting comes from checks=, target= or "
                "the kernel's sub_group_size property. Use those."
            )
    return with_absolute_paths(map(str, listed))


def _for_launch(argument: Argument, staging: Staging) -> object:
    if isinstance(argument, LocalMemory):
        return loading.LocalMemory(argument.nbytes)
    if not isinstance(argument, ArrayArgument):
        return 0 if argument is None else argument
    return staging.pointer_to(argument.memory)

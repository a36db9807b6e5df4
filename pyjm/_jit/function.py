"""The decorator @pyjm.jit, and launching what it returns."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, overload

from pyjm._arguments import flag
from pyjm._arrays.pytorch import notify_autograd
from pyjm._compiler.isa.report import KernelReport
from pyjm._devices.target import Target, backend_of, profile_of, resolve_target
from pyjm._jit import arguments
from pyjm._jit.arguments import Argument
from pyjm._jit.compiler.definition import Decorated, Definition
from pyjm._jit.interpreter import interpret
from pyjm._jit.intrinsics import current_program
from pyjm._jit.specialization import Specialization, is_stale, kernel_of
from pyjm._wording import shown


@overload
def jit(function: Callable[..., Any], /) -> "JitFunction": ...
@overload
def jit(
    function: None = None, /, *, checks: bool = True, interpret: bool = False
) -> Callable[[Callable[..., Any]], "JitFunction"]: ...
@overload
def jit(
    function: Callable[..., Any], /, *, checks: bool = True, interpret: bool = False
) -> "JitFunction": ...
def jit(function: Any = None, /, *, checks: bool = True, interpret: bool = False) -> Any:
    """Turns a function of tile calls into one SYCL kernel. Launch it as `function[grid](args)`.

    With `checks`, each access is judged on the device. With `interpret`, the function runs as
    ordinary Python instead, so that `print` and `pdb` work in it.
    """
    checks, interpret = flag("checks", checks), flag("interpret", interpret)
    if function is None:
        return functools.partial(jit, checks=checks, interpret=interpret)
    if isinstance(function, JitFunction):  # to run a kernel in another mode
        function = function.__wrapped__
    return JitFunction(_require_plain_function(function), checks, interpret)


def _require_plain_function(function: object) -> FunctionType:
    if not isinstance(function, FunctionType) or function.__code__.co_name == "<lambda>":
        raise TypeError(
            f"pyjm.jit takes a function that is made with `def`, not {shown(function)}."
        )
    special = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
    if function.__code__.co_flags & (special | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise TypeError(
            f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}: a kernel cannot "
            "have *args, **keywords, `yield` or `async`. Name each parameter, and let @pyjm.jit "
            "be the decorator next to `def`."
        )
    return function


class JitFunction(Decorated):
    __wrapped__: FunctionType
    __iter__ = None  # Python would otherwise iterate by `__getitem__`, for ever

    def __init__(self, function: FunctionType, checks: bool, is_interpreted: bool) -> None:
        functools.update_wrapper(self, function)
        self._definition = Definition(function)
        self._checks, self._is_interpreted = checks, is_interpreted
        self._names = tuple(self._definition.signature.parameters)
        self._specializations: dict[object, Specialization] = {}
        self._latest: Specialization | None = None

    def __repr__(self) -> str:
        return f"<pyjm.jit {self._definition.name}>"

    def __reduce__(self) -> str:
        """By name, as a function is pickled."""
        return self.__wrapped__.__qualname__

    def __getitem__(self, grid: object) -> Callable[..., None]:
        return functools.partial(self._launch, arguments.grid_of(grid))

    def __call__(self, *args: object, **keywords: object) -> Any:
        """Only an interpreted kernel gets here. A compiled one has this function written in."""
        if current_program.get() is None:
            name = self._definition.name
            raise TypeError(f"{name} is a kernel. Launch it with a grid: {name}[programs](...).")
        return self.__wrapped__(*args, **keywords)

    @property
    def source(self) -> str:
        """The kernel in SYCL, for the arguments of the latest launch."""
        return self._latest_specialization().source

    def isa(self, arch: str = "pvc") -> KernelReport:
        """What `pyjm isa` reports, for the arguments of the latest launch."""
        return self._latest_specialization().isa(arch)

    def specialize(
        self, /, *args: object, target: Target | None = None, **keywords: object
    ) -> Specialization:
        """The kernel for such arguments, with its `source` and `isa`. Nothing is launched."""
        return self._specialize(*self._describe(self._bind(args, keywords), target))

    def _latest_specialization(self) -> Specialization:
        if self._latest is None:
            name = self._definition.name
            raise ValueError(
                f"the code of {name} depends on the types of its arguments. Launch it first, or "
                f"ask {name}.specialize(arguments)."
            )
        return self._latest

    def _launch(
        self,
        grid: tuple[int, ...],
        /,
        *args: object,
        target: Target | None = None,
        **keywords: object,
    ) -> None:
        given = self._bind(args, keywords)
        described, target = self._describe(given, target)
        lanes = profile_of(target).sub_group_size
        arguments.require_launchable(grid, lanes)
        self._latest = specialization = self._specialize(described, target)
        if self._is_interpreted:
            interpret(
                self.__wrapped__, grid, {name: it.value for name, it in described.items()}, target
            )
            return
        kernel = kernel_of(specialization)
        for name in kernel.translation.written:
            arguments.require_writable(name, described[name])
        for name in kernel.translation.written:
            notify_autograd(given[name])
        kernel.launch(
            grid, lanes, [each for it in described.values() for each in it.passed], target
        )

    def _bind(self, args: tuple[object, ...], keywords: dict[str, object]) -> dict[str, object]:
        if len(args) == self.__wrapped__.__code__.co_argcount == len(self._names) and not keywords:
            return dict(zip(self._names, args, strict=True))  # `bind` costs a tenth of a launch
        try:
            bound = self._definition.signature.bind(*args, **keywords)
        except TypeError as error:
            raise TypeError(
                f"{self._definition.name}{self._definition.signature}: {error}."
            ) from None
        bound.apply_defaults()
        return bound.arguments

    def _describe(
        self, given: dict[str, object], target: Target | None
    ) -> tuple[dict[str, Argument], Target]:
        described = {name: arguments.describe(name, value) for name, value in given.items()}
        queues = {name: it.queue for name, it in described.items() if it.queue is not None}
        return described, resolve_target(target, queues)

    def _specialize(self, described: dict[str, Argument], target: Target) -> Specialization:
        key = (target.arch, target.backend, *[each.type for each in described.values()])
        found = self._specializations.get(key)
        if found is None or is_stale(found):
            types = {name: each.type for name, each in described.items()}
            found = self._specializations[key] = Specialization(
                self._definition, types, profile_of(target), backend_of(target), self._checks
            )
        return found

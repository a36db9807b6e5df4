"""Lets the interpreter of @pyjm.jit stand between a kernel and its tile calls."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# If set, it gets each call's function, positional arguments and keywords, and makes the call.
interceptor: ContextVar[Callable[[Callable[..., Any], Any, Any], Any] | None] = ContextVar(
    "interceptor", default=None
)


def interceptable(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """This adds a frame, which the `stacklevel` of the function's warnings must count."""

    @wraps(function)
    def call(*args: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if (intercept := interceptor.get()) is None:
            return function(*args, **keywords)
        return cast(Result, intercept(function, args, keywords))

    return call

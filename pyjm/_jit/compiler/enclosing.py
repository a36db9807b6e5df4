"""What a kernel takes from outside itself. It is compiled in, so each launch looks for a change."""

import builtins
from collections.abc import Callable
from types import FunctionType
from typing import Any

from pyjm._jit.compiler.values import Value


class Enclosing:
    def __init__(self) -> None:
        self._seen: dict[object, tuple[Callable[[], Any], Any]] = {}

    def variable(self, function: FunctionType, name: str) -> Value:
        free, closure = function.__code__.co_freevars, function.__closure__ or ()
        if name in free:
            cell = closure[free.index(name)]
            return self._watch(name, id(cell), lambda: cell.cell_contents)
        for scope in (function.__globals__, vars(builtins)):
            if name in scope:
                return self._watch(name, id(scope), lambda: scope[name])  # noqa: B023
        raise NameError(f"name {name!r} is not defined.")

    def attribute(self, owner: object, name: str) -> Value:
        return self._watch(name, id(owner), lambda: getattr(owner, name))

    def item(self, owner: Any, key: Value) -> Value:
        return self._watch(f"the item {key!r}", id(owner), lambda: owner[key])

    def is_unchanged(self) -> bool:
        try:
            return all(_is_same(read(), value) for read, value in self._seen.values())
        except (LookupError, AttributeError, ValueError):  # it has been deleted
            return False

    def _watch(self, name: str, owner: int, read: Callable[[], Any]) -> Value:
        value = _frozen(read())
        if hasattr(type(value), "__dlpack__"):
            raise TypeError(
                f"{name} is an array from outside the kernel, and only constants can come from "
                "there. Pass it as an argument."
            )
        self._seen[owner, name] = (read, value)
        return value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


def _is_same(now: Any, before: Any) -> bool:
    """By `repr`, since 1 == 1.0 and 0.0 == -0.0, and no NaN is equal to itself."""
    if now is before:
        return True
    now = _frozen(now)
    return type(now) is type(before) and repr(now) == repr(before) and not _has_identity(now)


def _has_identity(value: Any) -> bool:
    """Such as a function: one that is defined again may have the same `repr`."""
    if isinstance(value, tuple):
        return any(map(_has_identity, value))
    return callable(value)

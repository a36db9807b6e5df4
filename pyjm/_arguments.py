"""Reading arguments as people write them, with errors that say what to write instead."""

import operator
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pyjm._wording import shown, suggestion

T = TypeVar("T")


def choose(what: str, name: object, choices: Mapping[str, T]) -> T:
    """Looks a name up in any case, with `-`, a space or nothing for `_`."""
    if not isinstance(name, str):
        example = next(iter(choices))
        raise TypeError(f"{what} must be a name such as {example!r}, not {shown(name)}.")
    key = name.strip().lower().replace("-", "_").replace(" ", "_")
    if key in choices:
        return choices[key]
    for spelling, value in choices.items():
        if spelling.replace("_", "") == key.replace("_", ""):
            return value
    usual: dict[T, str] = {}
    for spelling, value in choices.items():
        usual.setdefault(value, spelling)
    raise ValueError(
        f"unknown {what} {shown(name)}.{suggestion(key, choices)} "
        f"Choices: {', '.join(usual.values())}."
    )


def one_of(what: str, name: object, names: Iterable[str]) -> str:
    return choose(what, name, {each: each for each in names})


def is_masked(value: object) -> bool:
    """A masked number converts to whatever lies under its mask. This does not load NumPy."""
    ma: Any = sys.modules.get("numpy.ma")
    return isinstance(value, getattr(ma, "MaskedArray", ())) and bool(ma.is_masked(value))


def integer(what: str, value: Any) -> int:
    if not isinstance(value, bool) and not is_masked(value):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{what} must be an integer, not {shown(value)}.")


def optional_integer(what: str, value: object) -> int | None:
    return None if value is None else integer(what, value)


def integers(what: str, values: Any) -> tuple[int, ...]:
    """One integer or a sequence of them, as NumPy takes a shape."""
    try:
        return tuple(integer(what, value) for value in (values if _is_many(values) else [values]))
    except TypeError:
        raise TypeError(f"{what} must be an integer or several, not {shown(values)}.") from None


def _is_many(values: object) -> bool:
    return isinstance(values, list | tuple | range) or getattr(values, "ndim", 0) == 1


def flag(what: str, value: object) -> bool:
    """Refuses the likes of "false", which would count as true."""
    if getattr(value, "shape", ()) != () or value not in (True, False):
        raise TypeError(f"{what} must be True or False, not {shown(value)}.")
    return bool(value)

"""Reading arguments as people write them, with errors that say what to write instead."""

import operator
from collections.abc import Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def choose(what: str, name: object, choices: Mapping[str, T]) -> T:
    """Looks a name up in any case, with `-` or a space for `_`."""
    if not isinstance(name, str):
        raise TypeError(f"{what} must be a name such as {next(iter(choices))!r}, not {name!r}.")
    key = name.strip().lower().replace("-", "_").replace(" ", "_")
    if key in choices:
        return choices[key]
    import difflib  # slow to import, and `pyjm check` is meant to start fast

    close = difflib.get_close_matches(key, choices, n=1)
    suggestion = f" Did you mean {close[0]!r}?" if close else ""
    usual: dict[T, str] = {}
    for spelling, value in choices.items():
        usual.setdefault(value, spelling)
    raise ValueError(f"unknown {what} {name!r}.{suggestion} Choices: {', '.join(usual.values())}.")


def integer(what: str, value: Any) -> int:
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{what} must be an integer, not {value!r}.")


def optional_integer(what: str, value: object) -> int | None:
    return None if value is None else integer(what, value)


def integers(what: str, values: Any) -> tuple[int, ...]:
    """One integer or a sequence of them, as NumPy takes a shape."""
    try:
        return tuple(integer(what, value) for value in (values if _is_many(values) else [values]))
    except TypeError:
        raise TypeError(f"{what} must be an integer or several, not {values!r}.") from None


def _is_many(values: object) -> bool:
    return isinstance(values, list | tuple | range) or getattr(values, "ndim", 0) == 1


def flag(what: str, value: object) -> bool:
    """Refuses the likes of "false", which would count as true."""
    if getattr(value, "ndim", 0) != 0 or value not in (True, False):
        raise TypeError(f"{what} must be True or False, not {value!r}.")
    return bool(value)


def digits(value: int) -> str:
    """A number for a message. Python refuses to print a very long one."""
    if value.bit_length() <= 256:
        return str(value)
    return f"about {'-' if value < 0 else ''}2^{value.bit_length() - 1}"


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple

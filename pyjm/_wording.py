"""Values as messages show them."""

import reprlib
from collections.abc import Iterable


def digits(value: int) -> str:
    """Python refuses to print a very long number."""
    if value.bit_length() <= 256:
        return str(value)
    return f"about {'-' if value < 0 else ''}2^{value.bit_length() - 1}"


class _BriefRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 80

    def repr_int(self, x: int, level: int) -> str:
        return digits(x)


def shown(value: object) -> str:
    """`repr` of whatever a caller passed. It stays short, and it cannot fail."""
    return _BriefRepr().repr(value)


def counted(number: int, noun: str, plural: str = "", *, thousands: str = ",") -> str:
    return f"{number:{thousands}} {noun if number == 1 else plural or noun + 's'}"


def closest(typed: str, choices: Iterable[str], likeness: float) -> str | None:
    import difflib  # slow to import, and `pyjm check` is meant to start fast

    return next(iter(difflib.get_close_matches(typed, choices, n=1, cutoff=likeness)), None)


def suggestion(typed: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence that starts with a space, or nothing if no choice is close."""
    close = closest(typed, choices, likeness)
    return f" Did you mean {close!r}?" if close else ""

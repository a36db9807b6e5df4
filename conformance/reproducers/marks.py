"""How a test function says what its cases' reproducers are."""

from collections.abc import Callable
from typing import TypeVar

from .program import Program

Describe = Callable[..., Program | None]  # None for a case that runs no C++
Test = TypeVar("Test", bound=Callable[..., object])

_MARK = "_pyjm_reproducer"


def reproduced_by(describe: Describe) -> Callable[[Test], Test]:
    """Like the test, `describe` gets the case's arguments that it has parameters for.

    It gets no `device`, but may also ask for these:

    case, kernel         the `Case`, and its kernel
    arch                 the profile's name
    rng                  a generator in the state in which the test got `device.rng`
    message, log         those of the case's result; both are empty if it passed
    failed_unambiguously whether it got a result that no interpretation of an ambiguity allows
    """

    def mark(test: Test) -> Test:
        setattr(test, _MARK, describe)
        return test

    return mark


def reproducer_of(test: Callable[..., object]) -> Describe | None:
    return getattr(test, _MARK, None)

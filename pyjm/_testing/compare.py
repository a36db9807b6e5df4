"""A comparison that says where a tile is wrong."""

from collections.abc import Callable
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike

from pyjm._testing.buffer import Buffer
from pyjm._testing.failures import Mismatch

# If set, it gets the arguments of each comparison, and nothing is compared. In this way
# `pyjm conform --dump` learns what a test expects, with no kernel run.
comparison_observer: ContextVar[Callable[[ArrayLike, ArrayLike, ArrayLike, bool], None] | None] = (
    ContextVar("comparison_observer", default=None)
)


def assert_tile_equal(
    actual: ArrayLike,
    expected: ArrayLike,
    *,
    tolerance: ArrayLike = 0.0,
    signed_zero: bool = False,
    note: object = "",
) -> None:
    """Raises Mismatch, with a map of the wrong elements, unless the values are the same.

    The types may differ, and any NaN equals any other. `tolerance` is the absolute error allowed,
    for all elements or for each. With `signed_zero`, -0.0 differs from 0.0. `note` is added to
    the message.
    """
    __tracebackhide__ = True
    if isinstance(actual, Buffer) or isinstance(expected, Buffer):
        raise TypeError("a Buffer is memory on the device. Compare what its read() returns.")
    if observe := comparison_observer.get():
        return observe(actual, expected, tolerance, signed_zero)
    # A long double holds every value of every element type exactly, and of 64-bit integers too.
    got, wanted = (np.atleast_1d(each).astype(np.longdouble) for each in (actual, expected))
    if np.ndim(expected) == 0:
        wanted = np.broadcast_to(wanted, got.shape)
    if got.shape != wanted.shape:
        raise ValueError(
            f"actual has shape {got.shape}, and expected has {wanted.shape}. Give two arrays of "
            "one shape, or one expected value for all elements."
        )
    if got.size == 0:
        raise ValueError(f"actual has shape {got.shape}, so nothing would be compared.")
    is_right = got == wanted
    if not signed_zero and is_right.all():
        return None
    with np.errstate(invalid="ignore"):
        is_right |= np.abs(got - wanted) <= np.asarray(tolerance)
    if signed_zero:
        is_right &= np.signbit(got) == np.signbit(wanted)
    is_wrong = ~(is_right | (np.isnan(got) & np.isnan(wanted)))
    if not is_wrong.any():
        return None

    first = tuple(np.argwhere(is_wrong)[0].tolist())
    message = (
        f"{is_wrong.sum()} of {is_wrong.size} elements are wrong; the first, {first}, is "
        f"{got[first]:.10g} instead of {wanted[first]:.10g}"
    )
    places_of_that_value = np.argwhere(wanted == got[first])
    if np.any(tolerance):
        message += f" ± {np.broadcast_to(tolerance, got.shape)[first]:.3g}"
    elif len(places_of_that_value) == 1:
        message += f", which is the value for {tuple(places_of_that_value[0].tolist())}"
    rows = np.where(is_wrong, "X", ".").reshape(-1, got.shape[-1])
    raise Mismatch(f"{message}. {note}".rstrip(), tuple("".join(row) for row in rows))

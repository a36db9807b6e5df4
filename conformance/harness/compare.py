"""Comparisons that say where a tile is wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from ..case import Mismatch
from ..oracle.elements import Array


def bits_of(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


def draw_map(wrong: Array) -> tuple[str, ...]:
    return tuple("".join(row) for row in np.where(np.atleast_2d(wrong), "X", "."))


@contextmanager
def naming(compiler_faults: Callable[[], list[str]]) -> Iterator[None]:
    """Starts a mismatch's message with the known faults that account for it. It still fails."""
    try:
        yield
    except Mismatch as mismatch:
        if not (names := compiler_faults()):
            raise
        known = f"Known compiler fault [{', '.join(names)}], described in docs/compiler-faults.md"
        raise Mismatch(f"{known}: {mismatch}", mismatch.cell_map) from None


def expect_same_values(actual: Array, expected: Array, *, note: object = "") -> None:
    """As `expect_equal`, but the values may be in any order."""
    in_order = (np.sort(each.astype(np.float64), axis=None) for each in (actual, expected))
    expect_equal(*in_order, note=f"These are the tile's values, sorted. {note}")


def expect_equal(
    actual: Array,
    expected: Array,
    *,
    bound: Array | float = 0.0,
    signed_zero: bool = False,
    note: object = "",
) -> None:
    """Compares values, which float64 holds exactly. Any NaN equals any other."""
    with np.errstate(invalid="ignore"):
        got, wanted = actual.astype(np.float64), expected.astype(np.float64)
        right = (got == wanted) | (np.abs(got - wanted) <= bound)
    if signed_zero:
        right &= np.signbit(got) == np.signbit(wanted)
    wrong = ~(right | (np.isnan(got) & np.isnan(wanted)))
    if not wrong.any():
        return
    first = tuple(np.argwhere(wrong)[0].tolist())
    message = (
        f"{wrong.sum()} of {wrong.size} elements are wrong; the first, {first}, is "
        f"{got[first]:.10g} instead of {wanted[first]:.10g}"
    )
    sources = np.argwhere(wanted == got[first])
    if np.any(bound):
        message += f" ± {np.broadcast_to(bound, got.shape)[first]:.3g}"
    elif len(sources) == 1:
        message += f", which is the value for {tuple(sources[0].tolist())}"
    raise Mismatch(f"{message}. {note}".rstrip(), draw_map(wrong))

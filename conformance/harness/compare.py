"""Comparisons that the tests need beside `assert_tile_equal`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from pyjm.testing import Mismatch, assert_tile_equal

from ..oracle.elements import Array


def bits_of(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


@contextmanager
def naming_known_faults(
    find_faults: Callable[[], list[str]], find_possible_faults: Callable[[], list[str]] = list
) -> Iterator[None]:
    """Starts a mismatch's message with the compiler faults that account for it. It still fails."""
    try:
        yield
    except Mismatch as mismatch:
        if names := find_faults():
            certainty = "Known"
        elif names := find_possible_faults():
            certainty = "Possible"
        else:
            raise
        fault = f"{certainty} compiler fault [{', '.join(names)}]"
        message = f"{fault}, described in docs/compiler-faults.md: {mismatch}"
        raise Mismatch(message, mismatch.cell_map) from None


def assert_same_values(actual: Array, expected: Array, *, note: object = "") -> None:
    """As `assert_tile_equal`, but the values may be in any order."""
    in_order = (np.sort(each.astype(np.float64), axis=None) for each in (actual, expected))
    assert_tile_equal(*in_order, note=f"These are the tile's values, sorted. {note}")

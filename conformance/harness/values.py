"""Inputs with which a wrong address cannot give a right value."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from ..oracle.elements import Array, Element


def distinct_values(rng: np.random.Generator, element: Element, count: int) -> Array:
    """Different non-zero values, as many as the type has if that is fewer than `count`.

    They use all of the type's bits. Floats are normal and finite, so multiplying by 1 keeps them.
    """
    bits = 8 * element.size
    if element.is_integer:
        patterns = 1 + rng.choice(2**bits - 1, min(count, 2**bits - 1), replace=False)
    else:
        stored_fraction = 23 if element.size == 4 else element.fraction_bits
        normal_exponents = 2 ** (bits - 1 - stored_fraction) - 2
        normals = normal_exponents << element.fraction_bits
        negative, index = np.divmod(rng.choice(2 * normals, count, replace=False), normals)
        least_normal, unused_bits = (
            1 << element.fraction_bits,
            stored_fraction - element.fraction_bits,
        )
        patterns = (negative << (bits - 1)) | ((least_normal + index) << unused_bits)
    values: Array = patterns.astype(f"u{element.size}").view(element.dtype)
    return values


def distinct_tiles(
    rng: np.random.Generator, element: Element, shape: tuple[int, int]
) -> Iterator[tuple[Any, Array]]:
    """Rounds of a guard value and a tile's values, in which every cell can be told from all others.

    One round is enough unless the tile has more cells than its type has values.
    """
    count = shape[0] * shape[1]
    labels = rng.permutation(count).reshape(shape)
    while True:
        palette = distinct_values(rng, element, count + 1)
        labels, digits = np.divmod(labels, len(palette) - 1)
        yield palette[-1], palette[digits]
        count = ceil(count / (len(palette) - 1))
        if count == 1:
            return


def small_integers(
    rng: np.random.Generator, element: Element, shape: tuple[int, int], limit: int
) -> Array:
    lowest = 0 if element.dtype.kind == "u" else -limit
    return element.cast(rng.integers(lowest, limit, shape, endpoint=True))

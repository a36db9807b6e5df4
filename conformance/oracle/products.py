"""D = A * B + C, and how far a floating-point result may be from it."""

from dataclasses import dataclass

import numpy as np

from .combinations import Types
from .elements import FP32, INT32, TF32, Array
from .layouts import Tile, layouts_of

# The K of one 16-bit instruction, after which a 16-bit accumulator may be rounded.
INSTRUCTION_DEPTH = 16


@dataclass(frozen=True)
class Product:
    """The types and the shape of one mad."""

    types: Types
    shape: tuple[int, int, int]  # M, N, K

    def tile(self, operand: str, layout: str | None = None) -> Tile:
        """Operand a, b, c or d."""
        m, n, k = self.shape
        use, rows, cols = {"a": ("a", m, k), "b": ("b", k, n)}.get(operand, ("accumulator", m, n))
        element = self.types["abcd".index(operand)]
        return Tile(use, element, rows, cols, layout or layouts_of(use, element)[0])


def multiply_add(a: Array, b: Array, c: Array) -> Array:
    """Integers modulo 2^32; floats in float64, whose own error is far below any bound here."""
    if c.dtype == INT32.dtype:
        return INT32.cast(a.astype(np.int64) @ b.astype(np.int64) + c)
    # Not `@`: a BLAS may skip a zero factor, and starts its sums from +0.
    with np.errstate(invalid="ignore"):
        terms = a.astype(np.float64).T[:, :, None] * b.astype(np.float64)[:, None, :]
        total: Array = c.astype(np.float64)
        for term in terms:
            total = total + term
    return total


def magnitude(a: Array, b: Array, c: Array) -> Array:
    """|A| * |B| + |C|, which no partial sum exceeds, in whatever order it is taken."""
    a, b, c = (np.abs(each.astype(np.float64)) for each in (a, b, c))
    total: Array = a @ b + c
    return total


def error_bound(types: Types, a: Array, b: Array, c: Array) -> Array:
    """One fp32 ulp for each of K additions, and one of a 16-bit accumulator for each instruction.

    Products are exact in fp32. A whole ulp, rather than half, admits any direction of rounding.
    """
    depth = a.shape[1]
    relative = (1 + FP32.ulp) ** depth
    narrowest = max(types[2].ulp, types[3].ulp)
    if narrowest > FP32.ulp:
        relative *= (1 + narrowest) ** -(-depth // INSTRUCTION_DEPTH)
    bound: Array = (relative - 1) * magnitude(a, b, c)
    return bound


def unrounded_tf32_error_bound(types: Types, a: Array, b: Array, c: Array) -> Array:
    """For factors that are not yet tf32: each may be rounded, truncated, or used as it is."""
    widened = (1 + TF32.ulp) ** 2
    bound: Array = widened * error_bound(types, a, b, c) + (widened - 1) * magnitude(a, b, c)
    return bound

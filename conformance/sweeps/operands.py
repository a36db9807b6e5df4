"""The sets of A, B and C that each product is given."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..harness.values import small_integers
from ..oracle.combinations import Types
from ..oracle.elements import FP32, TF32, Array, Element
from ..oracle.products import Product, error_bound, unrounded_tf32_error_bound
from .interpretations import SIGNED_ZERO

Operands = tuple[Array, Array, Array]
MakeOperands = Callable[[Generator, Product], Operands]
ErrorBound = Callable[[Types, Array, Array, Array], Array]


@dataclass(frozen=True)
class Dataset:
    name: str
    rule: str
    make: MakeOperands
    error_bound: ErrorBound | None = None  # none if the result is exact
    interpretation: str | None = None


def _each(product: Product, make: Callable[[Element, tuple[int, int]], Array]) -> Operands:
    a, b, c = (make(tile.element, tile.shape) for tile in map(product.tile, "abc"))
    return a, b, c


def _ones(_rng: Generator, product: Product) -> Operands:
    a, b, c = _each(product, lambda element, shape: element.cast(np.ones(shape)))
    return a, b, product.types[2].cast(c * 5)


def _exact(rng: Generator, product: Product) -> Operands:
    """Integers so small that every partial sum, in any order, is exact in C's and D's types."""
    half = 2 ** min(product.types[2].fraction_bits, product.types[3].fraction_bits)
    limit = min(int((half / product.shape[2]) ** 0.5), 127)
    a, b, _ = _each(product, lambda element, shape: small_integers(rng, element, shape, limit))
    return a, b, small_integers(rng, product.types[2], product.tile("c").shape, half)


def _all_bits(rng: Generator, product: Product) -> Operands:
    """One product in each sum, of factors that use every bit of their type. fp32 holds it."""

    def full(element: Element, shape: tuple[int, int]) -> Array:
        return element.cast(rng.uniform(1, 2, shape) * rng.choice((-4, -1, 0.5, 8), shape))

    a, b, c = _each(product, full)
    m, _, k = product.shape
    chosen = np.arange(k) == rng.integers(k, size=(m, 1))
    return np.where(chosen, a, np.zeros_like(a)), b, np.zeros_like(c)


def _normal(rng: Generator, element: Element, shape: tuple[int, int]) -> Array:
    values = rng.standard_normal(shape)
    return element.cast(values + np.copysign(2.0**-6, values))  # far from the denormals


def _random(rng: Generator, product: Product) -> Operands:
    return _each(product, lambda element, shape: _normal(rng, element, shape))


def _unrounded(rng: Generator, product: Product) -> Operands:
    return _each(product, lambda _, shape: _normal(rng, FP32, shape))


def _with_specials(*values: float) -> MakeOperands:
    """Exact operands with one special value in each of A, B and C."""

    def make(rng: Generator, product: Product) -> Operands:
        operands = _exact(rng, product)
        for operand, value in zip(operands, values, strict=True):
            if value != 0:
                operand.flat[rng.integers(operand.size)] = value
        return operands

    return make


def _zero_times_infinity(rng: Generator, product: Product) -> Operands:
    """Once with the zero in A and once in B: a NaN is lost if either kind of zero is skipped."""
    a, b, c = _exact(rng, product)
    a[0, 0], b[0, 0] = 0, np.inf
    a[-1, -1], b[-1, -1] = np.inf, 0
    return a, b, c


def _zeros(rng: Generator, product: Product) -> Operands:
    """Products are −0 in the even rows and +0 in the odd ones, and C has either sign."""
    a, b, c = _each(product, lambda element, shape: element.cast(np.ones(shape)))
    a[::2], a[1::2] = -0.0, 0.0
    return a, b, product.types[2].cast(rng.choice((-0.0, 0.0), c.shape))


def _any_integers(rng: Generator, product: Product) -> Operands:
    def anything(element: Element, shape: tuple[int, int]) -> Array:
        if element.size == 4:  # far enough from the limits that no sum wraps
            return small_integers(rng, element, shape, 2**30)
        return element.cast(rng.integers(256, size=shape))

    return _each(product, anything)


def _extremes(rng: Generator, product: Product) -> Operands:
    """Whole rows of A and columns of B at their type's limits, which overflows a 16-bit sum."""
    a, b, c = _any_integers(rng, product)
    for lines in (a, b.T):
        limits = np.iinfo(lines.dtype)
        lines[::2], lines[1::2] = limits.min or limits.max, limits.max
    return a, b, c


def _wrapping(rng: Generator, product: Product) -> Operands:
    """C is at the limit that the product then pushes it over."""
    a, b, c = _extremes(rng, product)
    limits = np.iinfo(c.dtype)
    rises = a.astype(np.int64) @ b.astype(np.int64) > 0
    return a, b, np.where(rises, limits.max, limits.min).astype(c.dtype)


def datasets(product: Product) -> list[Dataset]:
    """The first is exact and tells every position apart."""
    ones = Dataset("ones", "mad", _ones)
    if product.types[0].is_integer:
        return [
            Dataset("exact", "mad", _any_integers),
            ones,
            Dataset("extremes", "mad", _extremes),
            Dataset("wrap", "mad-wrap", _wrapping),
        ]
    found = [
        Dataset("exact", "mad", _exact),
        ones,
        Dataset("random", "mad-rounding", _random, error_bound),
        Dataset("nan_in_a", "mad-specials", _with_specials(np.nan, 0, 0)),
        Dataset("nan_in_b", "mad-specials", _with_specials(0, np.nan, 0)),
        Dataset("nan_in_c", "mad-specials", _with_specials(0, 0, np.nan)),
        Dataset("infinities", "mad-specials", _with_specials(np.inf, -np.inf, np.inf)),
        Dataset("zero_times_infinity", "mad-specials", _zero_times_infinity),
        Dataset("signed_zero", "mad-signed-zero", _zeros, interpretation=SIGNED_ZERO),
    ]
    if product.types[2:] == (FP32, FP32):
        found.append(Dataset("all_bits", "mad", _all_bits))
    if product.types[0] == TF32:
        found.append(Dataset("unrounded", "mad-rounding", _unrounded, unrounded_tf32_error_bound))
    return found

"""Every variant of the vector route, against NumPy. One that this CPU lacks runs as its twin."""

import itertools
from functools import partial

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from products import (
    NEUTRAL_EPILOGUE,
    check_long_sums,
    check_matmul,
    check_ragged,
    check_ragged_depths,
    powers_of_two,
    product_by_depths,
)

pytest.importorskip("dpctl")

from vector_variants import TWINS, guarded, only_variants, runnable

import pyjm

# A variant that fails its trial only warns, and leaves the product to the tile code.
pytestmark = [pytest.mark.device, pytest.mark.filterwarnings("error::RuntimeWarning")]

BYTE_PAIRS = list(itertools.product(("int8", "uint8"), repeat=2))
REAL_PAIRS = [(name, name) for name in ("bfloat16", "float16", "float32")]
OPERANDS = {
    "avx2.vfmadd231ps": REAL_PAIRS,
    "avx2.vpmaddwd": BYTE_PAIRS,
    "avx512.vfmadd231ps": REAL_PAIRS,
    "avx512.vpmaddwd": BYTE_PAIRS,
    "avx512.vdpbf16ps": REAL_PAIRS[:1],
    "avx512.vpdpbusd": BYTE_PAIRS,
}
# Each of these costs three builds. They are plain, but for those of bfloat16, which are fused.
QUICK = {
    "avx2.vfmadd231ps-bfloat16-bfloat16",
    "avx2.vpmaddwd-int8-int8",
    "avx512.vfmadd231ps-float16-float16",
    "avx512.vpmaddwd-uint8-uint8",
    "avx512.vdpbf16ps-bfloat16-bfloat16",
    "avx512.vpdpbusd-int8-int8",
    "avx512.vpdpbusd-uint8-uint8",
}
CASES = {"-".join((name, *pair)): (name, pair) for name in OPERANDS for pair in OPERANDS[name]}
every_case = pytest.mark.parametrize(
    ("name", "types"),
    [
        pytest.param(*case, id=key, marks=[pytest.mark.slow] * (key not in QUICK))
        for key, case in CASES.items()
    ],
)


def test_the_cases_cover_every_variant():
    assert {CASES[key][0] for key in QUICK} == set(OPERANDS) == set(TWINS)


@every_case
@settings(max_examples=60)
@given(data=st.data())
def test_any_shape_and_strides(name, types, data):
    with only_variants(runnable(name)) as (target, sources):
        check_matmul(data, target, types, fused=types[0] == "bfloat16")
    assert all("x86::multiply" in text for text in sources)


@every_case
def test_nothing_outside_an_array_is_touched(name, types):
    """Sizes just short of, at and past the ends of words, vectors, tiles, blocks and chunks."""
    shapes = [(1, 1, 1), (1, 65, 127), (5, 64, 128), (16, 131, 65), (17, 33, 63), (49, 16, 1100)]
    shapes += [(70, 3, 130), (48, 128, 64), (3, 700, 1031), (7, 15, 3), (20, 20, 0), (19, 37, 1100)]
    layouts = itertools.product(shapes, "CF", "CFP", (False, True))
    with only_variants(runnable(name)) as (target, sources):
        for (m, n, k), a_order, b_order, at_end in layouts:
            place = partial(_guarded_in_order, at_end=at_end)
            a = place(small_integers((m, k), types[0]), a_order)
            b = place(small_integers((k, n), types[1], seed=1), b_order)
            expected, how = exact_product(a, b), {"precision": "tf32", "target": target}
            if types[0] == "bfloat16":
                bias = place(small_integers((m, n), np.float32, seed=2), a_order)
                mask = place(np.tri(m, n, n // 2, dtype=bool), a_order)
                scale = place(powers_of_two((m, n)), a_order)
                how |= {"scale": scale, "bias": bias, "mask": mask, "mask_value": 9}
                expected = np.where(mask, scale * expected + bias, 9)
            out = place(np.zeros((m, n), np.int32 if a.itemsize == 1 else np.float32), "C")
            right = pyjm.pack(b, target=target) if b_order == "P" and b.itemsize < 4 else b
            assert_array_equal(pyjm.matmul(a, right, out=out, **how), expected)
    for method in ("dense", "skinny_by_rows", "skinny_by_columns"):
        assert any(f"x86::multiply<x86::{method}," in text for text in sources)


def _guarded_in_order(values, order, at_end):
    return guarded(values.T, at_end).T if order == "F" else guarded(values, at_end)


@pytest.mark.parametrize("name", ["avx2.vfmadd231ps", "avx512.vdpbf16ps"])
@settings(max_examples=60)
@given(data=st.data())
def test_ragged(name, data):
    with only_variants(runnable(name)) as (target, _):
        check_ragged(data, target, BF16)


@pytest.mark.parametrize("name", ["avx2.vfmadd231ps", "avx512.vdpbf16ps"])
@settings(max_examples=60)
@given(data=st.data())
def test_ragged_depths(name, data):
    with only_variants(runnable(name)) as (target, _):
        check_ragged_depths(data, target, BF16)


@pytest.mark.parametrize("name", ["avx2.vpmaddwd", "avx512.vpdpbusd"])
@pytest.mark.parametrize(("rows", "order"), [(20, "C"), (2, "C"), (2, "F")])
def test_sequences_whose_rows_of_a_share_their_memory(name, rows, order):
    """A skinny product keeps A staged, but not for another K, nor past one of several chunks."""
    depth_offsets = np.cumsum([0, 5, 70, 5, 2500, 5, 0, 67])
    offsets = rows * np.arange(len(depth_offsets))
    a = np.broadcast_to(small_integers(2500, "int8"), (offsets[-1], 2500))
    b = _guarded_in_order(small_integers((depth_offsets[-1], 9), "int8", 1), order, at_end=True)
    with only_variants(runnable(name)) as (target, _):
        result = pyjm.ragged_matmul(a, b, offsets, depth_offsets=depth_offsets, target=target)
    assert_array_equal(result, product_by_depths(a, b, offsets, depth_offsets))


def test_a_pass_of_several_words_adds_nothing_past_the_end_of_k():
    with only_variants(runnable("avx2.vfmadd231ps")) as (target, _):
        for k, order in itertools.product([*range(10), 255, 257, 514], "CF"):
            a = _guarded_in_order(small_integers((19, k), np.float32), order, at_end=True)
            b = _guarded_in_order(small_integers((k, 37), np.float32, seed=1), order, at_end=True)
            result = pyjm.matmul(a, b, precision="tf32", target=target)
            assert_array_equal(result, exact_product(a, b))


@pytest.mark.parametrize("name", ["avx2.vpmaddwd", "avx512.vpdpbusd"])
def test_sums_beyond_int32(name):
    with only_variants(runnable(name)) as (target, _):
        check_long_sums(target)
        for rows in (1, 20):
            a = np.full((rows, 140_001), -128, np.int8)
            wrapped = np.int64(128 * 128 * 140_001).astype(np.int32)
            assert (pyjm.matmul(a, a.T, target=target) == wrapped).all()


@pytest.mark.parametrize("name", ["avx2.vfmadd231ps", "avx512.vdpbf16ps"])
@pytest.mark.parametrize(("rows", "order"), [(40, "C"), (3, "C"), (3, "F")])
def test_reals_stay_within_the_bound_of_a_float_sum(name, rows, order):
    rng = np.random.default_rng(0)
    a, b = rng.standard_normal((rows, 1100)).astype(BF16), rng.standard_normal((1100, 90))
    b = b.astype(BF16, order=order)
    with only_variants(runnable(name)) as (target, _):
        error = np.abs(pyjm.matmul(a, b, target=target, **NEUTRAL_EPILOGUE) - exact_product(a, b))
    assert (error <= 1100 * 2.0**-24 * exact_product(np.abs(a), np.abs(b))).all()


@pytest.mark.parametrize(("rows", "order"), [(40, "C"), (40, "F"), (3, "C"), (3, "F")])
@pytest.mark.parametrize(
    ("left", "right", "needs_fma"),
    [
        (2.0**-130, 2.0**100, True),
        (2.0**100, -(2.0**-130), True),
        (2.0**-70, 2.0**-70, True),  # it is the product that is denormal
        (2.0**-56, -(2.0**-56), False),
        (-0.0, 0.0, False),
    ],
)
def test_values_that_vdpbf16ps_would_flush_take_the_fma_route(rows, order, left, right, needs_fma):
    variants = runnable("avx512.vdpbf16ps"), runnable("avx2.vfmadd231ps")
    with only_variants(*variants) as (target, sources):
        for row, k, col in [(0, 0, 0), (1, 65, 70), (rows - 1, 98, 89)]:
            a, b = np.zeros((rows, 99), BF16), np.zeros((99, 90), BF16, order)
            a[row, k], b[k, col] = left, right
            assert_array_equal(
                pyjm.matmul(a, b, target=target, **NEUTRAL_EPILOGUE), exact_product(a, b)
            )
            assert ("vfmadd231ps" in sources[-1]) == needs_fma


@pytest.mark.parametrize(
    ("name", "bias_type", "out_type"),
    [
        ("avx2.vfmadd231ps", np.float16, BF16),
        ("avx512.vfmadd231ps", BF16, np.float16),
        pytest.param("avx2.vfmadd231ps", BF16, np.float16, marks=pytest.mark.slow),
        pytest.param("avx512.vfmadd231ps", np.uint8, BF16, marks=pytest.mark.slow),
    ],
)
def test_the_epilogue_rounds_and_keeps_nans_as_numpy_does(name, bias_type, out_type):
    a, b = small_integers((20, 300), BF16), small_integers((300, 37), BF16, seed=1)
    a[3, 0], a[4, 0], a[5, 0] = np.nan, np.inf, 30000
    bias, mask = small_integers((20, 1), bias_type), np.arange(37) % 5 > 0
    how = {"scale": 0.25, "bias": bias, "mask": mask, "mask_value": -1, "out_dtype": out_type}
    with only_variants(runnable(name)) as (target, _):
        result = pyjm.matmul(a, b, target=target, **how)
    with np.errstate(all="ignore"):
        expected = np.where(mask, exact_product(a, b) / 4 + bias, -1).astype(out_type)
    assert result.dtype == out_type
    assert_array_equal(result.astype(np.float32), expected.astype(np.float32))

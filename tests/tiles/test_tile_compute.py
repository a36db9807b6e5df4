import copy

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

import pyjm
from pyjm._devices.backends import NATIVE

pytestmark = pytest.mark.native


def load(values, use, target):
    return pyjm.joint_matrix_load(values, use, values.shape, fallback=True, target=target)


@pytest.mark.native_quick
def test_mad_of_mixed_signs(target):
    a, b = small_integers((8, 32), "uint8"), small_integers((32, 16), "int8")
    c = small_integers((8, 16), "int32")
    d = pyjm.joint_matrix_mad(
        load(a, "a", target), load(b, "b", target), load(c, "accumulator", target)
    )
    assert (d.use, d.dtype) == ("accumulator", np.int32)
    assert_array_equal(d, exact_product(a, b) + c)


@pytest.mark.native_quick
def test_a_checked_fill_is_zero_outside(target):
    window = {"row_index": 5, "col_index": 2, "height": 8, "width": 7}
    tile = pyjm.joint_matrix_fill(2.5, "accumulator", (8, 16), "fp32", target=target, **window)
    assert_array_equal(tile, np.pad(np.full((3, 5), 2.5), [(0, 5), (0, 11)]))


def test_copy_rounds_to_nearest_even_and_changes_the_use(target):
    values = np.random.default_rng(0).standard_normal((8, 16), np.float32)
    values[0, :3] = 1 + 2**-8, 1 + 3 * 2**-8, np.inf
    tile = pyjm.joint_matrix_copy(load(values, "accumulator", target), use="a", dtype="bf16")
    assert tile.use == "a"
    assert_array_equal(np.asarray(tile), values.astype(BF16), strict=True)


def test_float32_operands_must_ask_for_tf32(target):
    with pytest.raises(pyjm.RestrictionError, match='dtype="tf32"'):
        load(np.ones((8, 8), np.float32), "a", target)


def test_operands_that_do_not_fit(target):
    a = load(np.ones((8, 16), BF16), "a", target)
    b = load(np.ones((32, 16), np.int8), "b", target)
    c = load(np.ones((8, 16), np.float32), "accumulator", target)
    with pytest.raises(ValueError, match="a has use 'b'"):
        pyjm.joint_matrix_mad(b, a, c)
    with pytest.raises(ValueError, match="do not fit"):
        pyjm.joint_matrix_mad(a, b, c)
    with pytest.raises(pyjm.RestrictionError, match=r"no 8×16×32 mad of uint8 × int8 \+ fp32"):
        pyjm.joint_matrix_mad(load(np.ones((8, 32), np.uint8), "a", target), b, c)
    with pytest.raises(TypeError, match=r"c must be a pyjm\.Tile"):
        pyjm.joint_matrix_mad(a, b, np.ones((8, 16)))


@pytest.mark.parametrize(
    ("value", "dtype", "text"),
    [(2**31, "int32", "is no int32"), (0.5, "int32", "is no int32"), (1e5, "fp16", "overflows")],
)
def test_a_fill_value_is_never_changed_silently(target, value, dtype, text):
    with pytest.raises(ValueError, match=text):
        pyjm.joint_matrix_fill(value, "accumulator", (8, 16), dtype, target=target)


@pytest.mark.parametrize(
    ("use", "dtype", "shape", "change"),
    [("a", "int8", (1, 32), {"dtype": "bf16"}), ("b", "bf16", (32, 64), {"use": "accumulator"})],
)
def test_a_native_copy_between_lanes_is_refused(target, use, dtype, shape, change):
    tile = pyjm.joint_matrix_fill(1, use, shape, dtype, target=target)
    native = copy.copy(target)
    native._backend = NATIVE
    with pytest.raises(pyjm.DeviceError, match="mix up their elements"):
        pyjm.joint_matrix_copy(tile, **change, target=native)

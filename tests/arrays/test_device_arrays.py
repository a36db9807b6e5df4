import numpy as np
import pytest
from helpers import BF16, any_strides, small_integers
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.native
shapes = hnp.array_shapes(min_dims=0, max_dims=5, min_side=0, max_side=5)


@given(st.data(), shapes, st.sampled_from([BF16, "int8", "float32", "int64"]))
def test_any_array_arrives_and_slices_as_in_numpy(target, data, shape, dtype):
    values = data.draw(any_strides(small_integers(shape, dtype)))
    array = pyjm.asarray(values, target=target)
    assert_array_equal(np.asarray(array), values, strict=True)
    key = data.draw(hnp.basic_indices(shape, allow_newaxis=True))
    assert_array_equal(np.asarray(array[key].T), values[key].T)
    assert_array_equal(np.asarray(pyjm.asarray(array[key])), values[key])


def test_rows_are_padded_and_aligned(target):
    array = pyjm.empty((5, 1030), "bf16", target=target)
    assert array.strides == (pyjm.padded_stride("bf16", 1030), 1) == (1056, 1)
    assert not pyjm.check_array(array, checked=True).warnings
    assert pyjm.asarray(array) is array


def test_byte_swapped_values_keep_their_meaning(target):
    values = np.arange(6, dtype=">f4").reshape(2, 3)
    assert_array_equal(pyjm.asarray(values, target=target), values)


@pytest.mark.parametrize(
    ("shape", "dtype", "error", "text"),
    [
        ((-1, 4), "bf16", ValueError, r"shape \(-1, 4\)"),
        ((2**30, 2**30), "bf16", MemoryError, "cannot allocate"),
        ((2, 2), object, TypeError, "dtype object"),
        ((2.0, 2), "bf16", TypeError, "shape must be"),
    ],
)
def test_impossible_arrays(target, shape, dtype, error, text):
    with pytest.raises(error, match=text):
        pyjm.empty(shape, dtype, target=target)


@given(st.data(), st.integers(0, 9), st.integers(0, 40), st.sampled_from([BF16, np.dtype("u1")]))
def test_packing_follows_the_formula_and_unpacks(target, data, depth, cols, dtype):
    b = data.draw(any_strides(small_integers((2, depth, cols), dtype)))
    on_device = data.draw(st.booleans())
    packed = pyjm.pack(pyjm.asarray(b, target=target) if on_device else b, target=target)
    v = 4 // dtype.itemsize
    expected = np.zeros((2, -(-depth // v), cols * v), dtype)
    k, n = np.mgrid[:depth, :cols]
    expected[:, k // v, n * v + k % v] = b
    assert packed.shape == b.shape
    assert_array_equal(np.asarray(packed), expected, strict=True)
    unpacked = pyjm.unpack(packed, target=target)
    assert isinstance(unpacked, pyjm.Array if on_device else np.ndarray)
    assert_array_equal(unpacked, b)


def test_only_narrow_types_pack(target):
    with pytest.raises(TypeError, match="dtype float32"):
        pyjm.pack(np.ones((2, 2), np.float32), target=target)

import ctypes
import mmap

import numpy as np
import pytest
from helpers import BF16, any_strides, quick, small_integers
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.native
UFUNCS = {
    "plus": np.add,
    "multiplies": np.multiply,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "bit_and": np.bitwise_and,
    "bit_xor": np.bitwise_xor,
    "logical_or": np.logical_or,
}
CASES = [
    quick("plus", "int32", 0),
    ("plus", "float16", 0),
    ("multiplies", "int64", 1),
    ("minimum", "float32", np.inf),
    ("maximum", "int8", -128),
    ("bit_and", "uint16", 0xFFFF),
    ("logical_or", "bool", False),
]


def expected_scan(x, op, axis, inclusive, first):
    x = np.moveaxis(x, axis, -1)
    whole = np.concatenate([np.full((*x.shape[:-1], 1), first, x.dtype), x], axis=-1)
    scanned = UFUNCS[op].accumulate(whole, axis=-1, dtype=x.dtype)
    return np.moveaxis(scanned[..., 1:] if inclusive else scanned[..., :-1], -1, axis)


@pytest.mark.parametrize(("op", "dtype", "identity"), CASES)
@settings(max_examples=40)
@given(data=st.data(), inclusive=st.booleans(), init=st.sampled_from([None, 1]))
def test_any_axis_of_any_array(target, op, dtype, identity, data, inclusive, init):
    shape = list(data.draw(hnp.array_shapes(max_dims=5, min_side=0, max_side=3)))
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    shape[axis] = data.draw(st.integers(0, 70))
    values = small_integers(shape, "int16")
    x = data.draw(any_strides(values > 6 if dtype == "bool" else (values | 1).astype(dtype)))
    result = pyjm.scan(x, op, axis=axis, inclusive=inclusive, init=init, target=target)
    assert_array_equal(result, expected_scan(x, op, axis, inclusive, init or identity), strict=True)


@pytest.mark.parametrize(("op", "dtype", "identity"), CASES)
@settings(max_examples=30)
@given(data=st.data(), inclusive=st.booleans(), init=st.sampled_from([None, 1]))
def test_many_lines_side_by_side_or_short(target, op, dtype, identity, data, inclusive, init):
    """Here each lane of a sub-group takes a line of its own."""
    shape = [data.draw(st.integers(1, most)) for most in (2, 40, 70)]
    axis = data.draw(st.sampled_from([1, 2]))
    values = small_integers(shape, "int16")
    x = values > 6 if dtype == "bool" else (values | 1).astype(dtype)
    if data.draw(st.booleans()):
        x = data.draw(any_strides(x))
    how = {"axis": axis, "inclusive": inclusive, "init": init, "target": target}

    # The result lies inside a frame, which a lane without a line must leave alone.
    frame = np.ones([side + 2 for side in shape], dtype)
    expected = frame.copy()
    expected[1:-1, 1:-1, 1:-1] = expected_scan(x, op, axis, inclusive, init or identity)
    pyjm.scan(x, op, out=frame[1:-1, 1:-1, 1:-1], **how)
    assert_array_equal(frame, expected, strict=True)


@pytest.mark.parametrize("shape", [(3, 4500), (40, 600), (5000, 3), (300, 4, 3)])
def test_more_lines_than_one_strip_holds(target, shape):
    x = small_integers(shape, np.int32)
    for axis in range(x.ndim):
        expected = np.cumsum(x, axis, np.int32)
        assert_array_equal(pyjm.scan(x, axis=axis, target=target), expected, strict=True)


def test_a_large_sum_down_a_column_does_not_swallow_small_elements(target):
    x = np.ones((64, 16), np.float32)
    result = pyjm.scan(x, axis=0, init=2**24, target=target)
    assert (result[-1] == 2**24 + 64).all()  # strictly from top to bottom, it would stay 2^24


@pytest.mark.not_native("the simulator checks every access itself")
@pytest.mark.parametrize("shape", [(37, 21), (21, 3), (3, 21), (9, 45)])
def test_nothing_is_read_past_the_end_of_the_array(target, shape):
    memory = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.int32)
    first_page, second_page = np.split(memory, 2)
    no_access = 0
    address = ctypes.c_void_p(second_page.ctypes.data)
    assert ctypes.CDLL(None).mprotect(address, mmap.PAGESIZE, no_access) == 0
    x = first_page[-np.prod(shape) :].reshape(shape)
    x[...] = small_integers(shape, np.int32)
    for axis in (0, 1):
        assert_array_equal(pyjm.scan(x, axis=axis, target=target), np.cumsum(x, axis))


@pytest.mark.native_quick
@pytest.mark.parametrize("inclusive", [True, False])
@pytest.mark.parametrize("shape", [(1_000_003,), (3, 100_001), (70_001, 2), (5001, 21)])
def test_long_lines_in_place_and_wrapping(target, shape, inclusive):
    x = np.random.default_rng(0).integers(-(2**31), 2**31, shape, np.int32)
    axis = int(np.argmax(shape))
    expected = expected_scan(x, "plus", axis, inclusive, 5)
    assert pyjm.scan(x, axis=axis, inclusive=inclusive, init=5, out=x, target=target) is x
    assert_array_equal(x, expected)


def test_long_lines_whose_input_and_output_lie_differently(target):
    x = small_integers((21, 5001), np.int32).T
    assert_array_equal(pyjm.scan(x, axis=0, target=target), np.cumsum(x, axis=0))


def test_out_that_is_the_input_shifted(target):
    x = np.ones(101, np.int32)
    pyjm.scan(x[:-1], out=x[1:], target=target)
    assert x.tolist() == [1, *range(1, 101)]


def test_a_nan_wins_every_comparison(target):
    x = np.array([3, -2, -np.nan, -5], np.float32)
    assert_array_equal(pyjm.scan(x, "minimum", target=target), [3, -2, np.nan, np.nan])


def test_sixteen_bit_sums_are_kept_in_float32(target):
    result = pyjm.scan(np.ones(1000, BF16), target=target)
    assert_array_equal(result, np.arange(1, 1001).astype(BF16), strict=True)


@pytest.mark.parametrize(
    ("x", "keywords", "error", "text"),
    [
        (np.ones(3), {"op": "bit_or"}, TypeError, "bit_or takes integers and bool"),
        (np.ones(3, bool), {}, TypeError, "dtype bool"),
        (np.ones(3, "i"), {"op": "logical_and"}, TypeError, "takes bool"),
        (np.ones(3, "u1"), {"init": 256}, ValueError, "init 256 is no uint8"),
        (np.ones(3), {"axis": 1}, ValueError, "axis 1 is out of range"),
        (np.ones(3), {"op": "maximun"}, ValueError, "Did you mean 'maximum'"),
    ],
)
def test_bad_scans(target, x, keywords, error, text):
    with pytest.raises(error, match=text):
        pyjm.scan(x, target=target, **keywords)


@pytest.mark.parametrize("scope", ["sub_group", "work_group"])
@pytest.mark.parametrize(
    ("op", "dtype", "local_range"),
    [
        ("plus", "int32", (4, 6)),
        quick("plus", "int32", (2, 24)),
        ("maximum", "float32", (2, 3, 5)),
        ("logical_or", "bool", (20,)),
    ],
)
def test_group_results_follow_the_ids_that_the_device_reported(
    target, op, dtype, local_range, scope
):
    x = small_integers([2 * side for side in local_range], "int16")
    x = x > 5 if dtype == "bool" else x.astype(dtype)
    how = {"local_range": local_range, "scope": scope, "sub_group_size": 16, "target": target}
    for inclusive in (True, False):
        result = pyjm.group_scan(x, op, inclusive=inclusive, init=0, **how)
        assert sorted(result.global_ids[result.global_ids >= 0]) == list(range(x.size))
        for values, ids, size in zip(result.values, result.global_ids, result.sizes, strict=True):
            assert_array_equal(
                values[:size], expected_scan(x.flat[ids[:size]], op, 0, inclusive, 0)
            )
            assert not values[size:].any()
            assert (ids[size:] == -1).all()


@pytest.mark.native_quick
def test_every_sub_group_of_a_joint_scan_takes_its_work_groups_row(target):
    x = small_integers((3, 50), np.int32)
    result = pyjm.group_scan(x, local_range=(2, 16), sub_group_size=16, joint=True, target=target)
    assert_array_equal(result.values, np.cumsum(x, axis=1).repeat(2, axis=0))
    assert_array_equal(x.flat[result.global_ids], x.repeat(2, axis=0))


@pytest.mark.not_native("it is about the CPU's driver")
def test_a_joint_scan_that_the_cpu_driver_gets_wrong_is_refused(target):
    how = {"scope": "work_group", "sub_group_size": 32, "joint": True, "target": target}
    with pytest.raises(pyjm.DeviceError, match="sub_group_size of 16"):
        pyjm.group_scan(np.ones(200, np.int32), local_range=64, **how)


@pytest.mark.parametrize(
    ("keywords", "text"),
    [
        ({"local_range": 5}, r"multiple of local_range \(5,\)"),
        ({"local_range": 0}, "positive"),
        ({"local_range": (2, 2)}, "in each dimension"),
        ({"local_range": 4, "sub_group_size": 5}, "sub_group_size 5"),
    ],
)
def test_bad_group_scans(target, keywords, text):
    with pytest.raises(ValueError, match=text):
        pyjm.group_scan(np.ones(12, np.int32), target=target, **keywords)

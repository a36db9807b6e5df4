import tracemalloc

import numpy as np
import pytest
from helpers import BF16, exact_product, quick, small_integers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from products import (
    NEUTRAL_EPILOGUE,
    check_device_views,
    check_long_sums,
    check_matmul,
    check_ragged,
    check_ragged_depths,
)

import pyjm

pytestmark = pytest.mark.native
INTEGER_PAIRS = [(a, b) for a in ("int8", "uint8") for b in ("int8", "uint8")]
ONES = np.ones((4, 4), BF16)
# Each new kernel costs a build, and test_vector_products.py has the vector route's quick tests.
ON_VECTORS = [
    pytest.mark.slow,
    pytest.mark.not_native("the vector route is for CPUs"),
    pytest.mark.filterwarnings("error:pyjm multiplies without"),
]


@pytest.fixture(scope="module", params=["tiles", pytest.param("vectors", marks=ON_VECTORS)])
def target(request, target):
    return target if request.param == "tiles" else pyjm.Target("cpu", arch="pvc")


@pytest.mark.parametrize(
    "types", [(t, t) for t in (BF16, "float16", "float32")] + INTEGER_PAIRS, ids=str
)
@settings(max_examples=50)
@given(data=st.data())
def test_any_shape_and_strides(target, types, data):
    check_matmul(data, target, types)


@pytest.mark.parametrize("dtype", [quick(BF16), "int8"], ids=str)
@given(data=st.data())
def test_scale_bias_and_mask(target, dtype, data):
    check_matmul(data, target, (dtype, dtype), fused=True)


@pytest.mark.parametrize("dtype", [quick(BF16), "int8", "float32"], ids=str)
@given(data=st.data())
def test_ragged(target, dtype, data):
    check_ragged(data, target, dtype)


@pytest.mark.parametrize("dtype", [quick(BF16), "int8", "float32"], ids=str)
@settings(max_examples=50)
@given(data=st.data())
def test_ragged_depths(target, dtype, data):
    check_ragged_depths(data, target, dtype)


@pytest.mark.parametrize("dtype", [BF16, "int8", quick("float32")], ids=str)
@settings(max_examples=40)
@given(data=st.data())
def test_device_views_at_any_address_and_stride(target, dtype, data):
    check_device_views(data, target, dtype)


def test_real_values_stay_within_the_bound_of_a_float_sum(target):
    a, b = np.random.default_rng(0).standard_normal((2, 1100, 1100)).astype(BF16)
    error = np.abs(pyjm.matmul(a, b, target=target) - exact_product(a, b))
    assert (error <= 1100 * 2.0**-24 * exact_product(np.abs(a), np.abs(b))).all()


@pytest.mark.native_quick
def test_tf32_rounds_to_nearest_even(target):
    values = np.array([0x3F801000, 0x3F803000, 0x3F801001, 0x7F800001], np.uint32).view(np.float32)
    result = pyjm.matmul(values[:, None], np.ones(1, np.float32), precision="tf32", target=target)
    assert result[:3].view(np.uint32).tolist() == [0x3F800000, 0x3F804000, 0x3F802000]
    assert np.isnan(result[3])


def test_integers_are_exact_beyond_a_floats_mantissa_and_then_wrap(target):
    for depth in (1001, 40001):
        row = np.full(depth, 255, np.uint8)
        assert pyjm.matmul(row, row, target=target) == np.int64(255 * 255 * depth).astype(np.int32)


def test_an_integer_scale_wraps_an_int32_result_and_not_a_real_one(target):
    row, exact = np.full(128, 127, np.int8), 2000 * 128 * 127 * 127
    assert pyjm.matmul(row, row, scale=2000, target=target) == exact - 2**32
    assert pyjm.matmul(row, row, scale=2000, out_dtype="f4", target=target) == np.float32(exact)


@pytest.mark.parametrize(
    ("dtype", "value", "depth"),
    [("int8", 127, 200_000), ("int8", -128, 131_071), ("int8", -128, 131_072), ("u1", 255, 33_026)],
)
def test_a_real_result_holds_a_sum_beyond_int32(target, dtype, value, depth):
    row = np.full(depth, value, dtype)
    assert pyjm.matmul(row, row, out_dtype="f4", target=target) == np.float32(value**2 * depth)


def test_long_sums_in_many_blocks(target):
    check_long_sums(target)


def test_an_integer_epilogue_stays_exact(target):
    a = small_integers((9, 900), "int8")
    result = pyjm.matmul(a, a.T, scale=3, bias=2**24 + 1, target=target)
    assert_array_equal(
        result, (3 * exact_product(a, a.T) + 2**24 + 1).astype(np.int32), strict=True
    )


def test_an_array_of_integer_scales_keeps_the_result_exact(target):
    a, scale = small_integers((9, 900), "int8"), np.arange(-4, 5, dtype=np.int8)[:, None] * 31
    result = pyjm.matmul(a, a.T, scale=scale, target=target)
    assert_array_equal(result, (scale * exact_product(a, a.T)).astype(np.int32), strict=True)


def test_a_quantised_layer_scales_each_column_in_its_own_type(target):
    x, weights = small_integers((5, 70), "int8"), small_integers((37, 70), "int8", seed=1)
    scale = np.linspace(0.001, 0.01, 37).astype(BF16)
    result = pyjm.matmul(x, weights.T, scale=scale, out_dtype=BF16, target=target)
    expected = exact_product(x, weights.T).astype(np.float32) * scale.astype(np.float32)
    assert_array_equal(result, expected.astype(BF16), strict=True)


def test_out_may_be_the_scale(target):
    a, scale = small_integers((40, 40), BF16), small_integers((40, 40), np.float32, seed=1)
    expected = scale.T * exact_product(a, a)
    pyjm.matmul(a, a, **NEUTRAL_EPILOGUE | {"scale": scale.T}, out=scale, target=target)
    assert_array_equal(scale, expected)


@pytest.mark.parametrize("out_dtype", [BF16, np.float16], ids=str)
def test_out_dtype_rounds_once(target, out_dtype):
    a = small_integers((20, 300), BF16)
    result = pyjm.matmul(a, a.T, out_dtype=out_dtype, target=target)
    assert_array_equal(result, exact_product(a, a.T).astype(out_dtype), strict=True)


def test_masked_cells_take_nothing_from_their_operands(target):
    a, mask = np.full((30, 8), np.nan, BF16), np.arange(30)[:, None] == 13
    a[13] = 1
    how = NEUTRAL_EPILOGUE | {"mask": mask, "target": target}
    assert_array_equal(pyjm.matmul(a, np.ones((8, 40), BF16), **how), np.tile(8 * mask, 40))


@pytest.mark.parametrize("on_device", [False, True])
def test_out_may_overlap_an_input(target, on_device):
    values = small_integers((300, 300), np.float32)
    x = pyjm.asarray(values, target=target) if on_device else values.copy()
    pyjm.matmul(x, x.T, out=x[::-1], precision="tf32", target=target)
    assert_array_equal(x, exact_product(values, values.T)[::-1])


def test_byte_swapped_and_misaligned_arrays(target):
    a = small_integers((9, 9), np.float16)
    out = np.zeros(9 * 9 * 4 + 1, np.uint8)[1:].view(">f4").reshape(9, 9)
    pyjm.matmul(a.astype(">f2"), a, out=out, target=target)
    assert_array_equal(out, exact_product(a, a))


@pytest.mark.not_native("simulating 2^31 products takes too long; see the next test")
def test_an_operand_beyond_2_to_the_31_elements(target):
    a = np.zeros((2**15 + 8, 2**16), np.int8)  # untouched pages take no memory
    a[-3:] = small_integers((3, 2**16), "int8")
    b = small_integers(2**16, "int8", seed=1) // 8
    result = pyjm.matmul(a, b, target=target)
    assert_array_equal(result[-3:], exact_product(a[-3:], b))
    assert not result[:-3].any()


@pytest.mark.native_quick
def test_rows_that_lie_beyond_2_to_the_32_bytes(target):
    values, b = small_integers((270, 32), np.float32), small_integers((32, 32), np.float32, seed=1)
    far = pyjm.empty((270, 2**22), "fp32", target=target)[:, -32:]  # few pages are touched
    how = {"precision": "tf32", "target": target}
    pyjm.matmul(values, np.eye(32, dtype=np.float32), out=far, **how)
    assert_array_equal(pyjm.matmul(far, b, **how), exact_product(values, b))
    assert_array_equal(pyjm.matmul(values.T, far, **how), exact_product(values.T, values))
    assert_array_equal(pyjm.matmul(far, b[:, 0], **how), exact_product(values, b[:, 0]))


@pytest.mark.not_native("tracemalloc does not see a GPU's memory")
@pytest.mark.parametrize(
    ("a_shape", "b_shape", "batch"),
    [
        ((1024, 1024), (1024, 1024), ()),
        ((1, 2**20), (2**20, 1), ()),
        ((8, 512), (512, 512), (200,)),
    ],
)
def test_extra_memory_stays_within_twice_the_operands_as_float32(target, a_shape, b_shape, batch):
    a, b = np.ones(a_shape, BF16), np.ones(b_shape, BF16)
    spread = np.broadcast_to(b, (*batch, *b_shape))
    pyjm.matmul(ONES, ONES, target=target)
    tracemalloc.start()  # on the CPU device, scratch memory is NumPy's
    result = pyjm.matmul(a, spread, target=target)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(result, a_shape[1])
    assert 0 < peak - result.nbytes <= 8 * (a.size + b.size)


@pytest.mark.parametrize(
    ("keywords", "error", "text"),
    [
        ({"a": np.ones((4, 4))}, TypeError, r"a\.astype\(ml_dtypes\.bfloat16\)"),
        ({"a": np.ones((4, 4), "f"), "b": np.ones((4, 4), "f")}, TypeError, 'precision="tf32"'),
        ({"b": np.ones((4, 4), np.float16)}, TypeError, "only int8 and uint8 mix"),
        ({"b": np.ones((5, 4), BF16)}, ValueError, "4 columns and b has 5 rows"),
        ({"b": ONES[0, 0, ...]}, ValueError, "scalar"),
        ({"a": np.ones((2, 4, 4), BF16), "b": np.ones((3, 4, 4), BF16)}, ValueError, "broadcast"),
        ({"bias": np.ones(3, "f")}, ValueError, r"bias has shape \(3,\)"),
        ({"bias": np.ones(4)}, TypeError, "bias has dtype float64"),
        ({"mask": np.ones(4, "u1"), "mask_value": 0}, TypeError, "must be boolean"),
        ({"mask": np.ones(4, bool)}, ValueError, "needs a mask_value"),
        ({"scale": np.ones((3, 1), "f")}, ValueError, r"scale has shape \(3, 1\)"),
        ({"scale": np.ones(4)}, TypeError, "scale has dtype float64"),
        ({"scale": [1, 2, 3, 4]}, TypeError, "scale must be a real number, or"),
        ({"like": ONES}, TypeError, "out and like"),
        ({"scale": 1e39}, ValueError, "overflows"),
        ({"out_dtype": "fp16"}, TypeError, "out has dtype float32"),
        ({"out_dtype": "int32"}, TypeError, "computed in fp32"),
        ({"a": ONES[:3]}, ValueError, r"out has shape \(4, 4\)"),
        ({"precision": "fp32"}, ValueError, "unknown precision"),
    ],
)
def test_a_bad_call_names_its_cause_and_writes_nothing(target, keywords, error, text):
    out = np.zeros((4, 4), np.float32)
    with pytest.raises(error, match=text):
        pyjm.matmul(**{"a": ONES, "b": ONES, "out": out, "target": target} | keywords)
    assert not out.any()


@pytest.mark.parametrize(
    ("offsets", "keywords", "error", "text"),
    [
        ([0, 3, 2, 4], {}, ValueError, "decrease from 3 to 2 at index 2"),
        ([1, 4], {}, ValueError, "run from 1 to 4"),
        ([0, 5], {}, ValueError, "to the 4 rows of a"),
        ([0, 2**64 + 4], {}, ValueError, "run from 0 to 18446744073709551620"),
        (np.array([0, 2**63, 4], np.uint64), {}, ValueError, "decrease"),
        ([], {}, ValueError, r"shape \(0,\)"),
        (np.array([0.0, 4.0]), {}, TypeError, "must hold integers"),
        ([0, 4], {"b_offsets": [0, 1, 4]}, ValueError, "same length"),
        ([0, 4], {"depth_offsets": [0, 1, 4]}, ValueError, "depth_offsets describe 2 sequences"),
        ([0, 4], {"depth_offsets": [0, 3]}, ValueError, "to the 4 rows of b"),
        ([0, 1, 4], {"a": ONES[:, :2], "depth_offsets": [0, 1, 4]}, ValueError, "only 2 columns"),
        ([0, 4], {"depth_offsets": [0, 4], "b_offsets": [0, 4]}, TypeError, "only one of them"),
        ([0, 1, 4], {"b": np.ones((3, 4, 4), BF16)}, ValueError, "3 matrices"),
    ],
)
def test_bad_offsets(target, offsets, keywords, error, text):
    with pytest.raises(error, match=text):
        pyjm.ragged_matmul(
            **{"a": ONES, "b": ONES, "offsets": offsets, "target": target} | keywords
        )


def test_columns_past_a_sequence_hold_zero_by_default(target):
    result = pyjm.ragged_matmul(ONES, ONES, [0, 1, 4], b_offsets=[0, 3, 4], target=target)
    assert result.tolist() == [[4, 4, 4], [4, 0, 0], [4, 0, 0], [4, 0, 0]]


def test_a_real_result_takes_scale_and_bias_as_reals(target):
    a = np.full((1, 64), 127, np.int8)
    scaled = pyjm.matmul(a, a.T, scale=2**14, bias=-(2**33), out_dtype="fp32", target=target)
    assert scaled[0, 0] == 127 * 127 * 64 * 2**14 - 2**33
    assert pyjm.matmul(a, a.T, scale=np.array(2), target=target).dtype == np.int32
    with pytest.raises(ValueError, match='out_dtype="fp32"'):
        pyjm.matmul(a, a.T, mask=True, mask_value=-np.inf, target=target)

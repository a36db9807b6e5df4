"""A tile is held against the argument that it lies in: its bounds, rows, strides and layout."""

import numpy as np
import pytest
from helpers import BF16, any_strides
from hypothesis import given, settings
from hypothesis import strategies as st
from mistakes import Scenarios, assert_one
from numpy.testing import assert_array_equal

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native]

TOUCH = Scenarios(
    "float *other, float *x, const bfloat16 *b, long shift, long stride, long row, long col, "
    "long height, long width, long step",
    """
  static syclex::work_group_static<scratch> staging;
  const auto at = global_pointer(x) + shift;
  const window limits{size_t(height), size_t(width), size_t(row), size_t(col)};
  const auto b_at = global_pointer(b);
  const matrix_view<float> view{x + shift, stride, step};
  sums tile;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> plain;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::ext_intel_packed> packed;
  joint_matrix_fill(group, tile, 1);
  if (what == store) joint_matrix_store(group, tile, at, row, col, stride, by_rows); // store
  if (what == load) joint_matrix_load(group, tile, at, row, col, stride, by_rows); // load
  if (what == by_columns) joint_matrix_load(group, tile, at, stride, layout::col_major);
  if (what == regular) joint_matrix_load(group, tile, at, stride, by_rows); // regular
  if (what == checked_b)
    joint_matrix_load_checked(group, plain, b_at, stride, height, width, row, col); // b
  if (what == packed_b) joint_matrix_load(group, packed, b_at, stride); // packed
  if (what == scatter)
    joint_matrix_store_fallback(group, tile, view, limits, *&staging); // scatter
  if (what == prefetch) joint_matrix_prefetch<8, 16>(group, x + shift, stride, by_rows);
""",
)


@pytest.fixture
def touch(target):
    def run(what, x=None, stride=64, row=0, col=0, *, other=None, shift=0, **keywords):
        x, b = (None, x) if what.endswith("_b") else (x, None)
        extent, step = keywords.pop("extent", (16, 64)), keywords.pop("step", 1)
        numbers = (shift, stride, row, col, *extent, step)
        return TOUCH.run(target, what, other, x, b, *numbers, **keywords)

    return run


@pytest.fixture(params=["host", "device"])
def zeros(request, target):
    def make(*shape, dtype=np.float32):
        array = np.zeros(shape, dtype)
        return array if request.param == "host" else pyjm.asarray(array, target=target)

    return make


def test_each_of_two_interleaved_views_has_its_own_bounds(touch, zeros):
    x = zeros(16, 64)
    found = touch("store", x[:4, 32:], other=x[:, :32])
    assert_one(found, "error", "bounds", "store", "argument 3 of k has shape (4, 32)")
    assert not np.asarray(x).any()
    assert touch("store", x[:8, 32:], other=x[:, :32]) == []
    assert np.asarray(x).sum() == np.asarray(x)[:8, 32:48].sum() == 128


@pytest.mark.parametrize(
    ("view", "bad", "good"),
    [
        (np.s_[0, :, :32], {"col": 24}, {"col": 16}),
        (np.s_[0, :, :32], {"col": 32}, {"row": 8}),
        (np.s_[0, :, :32], {"shift": 48}, {"shift": 64}),
        (np.s_[:, :12], {"row": 8}, {"row": 16}),
    ],
)
def test_a_store_between_a_views_elements_is_out_of_bounds(touch, zeros, view, bad, good):
    x = zeros(2, 16, 64)
    assert_one(touch("store", x[view], **bad), "error", "bounds", "store", "between the array's")
    assert not np.asarray(x).any()
    assert touch("store", x[view], **good) == []


def test_a_tile_may_lie_in_any_argument_that_shares_its_pointer(touch):
    x = np.zeros((16, 64), np.float32)
    assert touch("store", x, other=x[:4]) == touch("store", x[:4], other=x) == []
    assert touch("store", x, other=x.T) == touch("store", x, other=x) == []


def test_a_tile_that_runs_into_the_next_row(touch, zeros):
    rows = np.zeros((16, 72), np.float32)
    words = "col_index 64 + 16 = 80 is beyond stride 72", "checked form"
    assert_one(touch("load", rows, 72, col=64), "warning", "row-overrun", "load", *words)
    found = touch("regular", rows, 72, shift=72 + 64)
    assert_one(found, "warning", "row-overrun", "regular", "shape (16, 72)", "multiple of 16")
    found = touch("regular", rows.ravel(), 72, shift=64)
    assert_one(found, "warning", "row-overrun", "regular", "rows of 72 elements")
    padded = zeros(16, 80)[:, :72]
    assert_one(touch("load", padded, 80, col=64), "warning", "row-overrun", "load", "(16, 72)")

    assert touch("load", rows, 72, col=56) == touch("regular", rows, 72, shift=72 + 56) == []
    assert touch("regular", np.zeros(64 + 8 * 72, np.float32), 72, shift=64) == []


def test_a_checked_width_beyond_the_arrays_rows(touch):
    b = np.zeros((32, 64), BF16)[:, :40]
    found = touch("checked_b", b, col=32, extent=(32, 64))
    assert_one(found, "warning", "row-overrun", "b", "as width")
    assert touch("checked_b", b, col=32, extent=(32, 40)) == []


@pytest.mark.parametrize(
    ("view", "stride", "words"),
    [
        (np.s_[:], 256, "elements, not bytes: pass 64."),
        (np.s_[:, :32], 32, "strides (64, 1) in elements. Pass the array's own stride, 64."),
        (np.s_[::2], 64, "own stride, 128."),
        (np.s_[:], 48, "own stride, 64."),
        (np.s_[:, ::2], 64, "side by side"),
    ],
)
def test_a_stride_that_contradicts_the_array(touch, zeros, view, stride, words):
    found = touch("load", zeros(64, 64)[view], stride)
    assert_one(found, "warning", "stride-mismatch", "load", words)


@pytest.mark.parametrize(
    ("shape", "stride"),
    [
        ((64, 64), 64),
        ((64 * 64,), 256),  # flat memory has no stride
        ((1, 64 * 64), 48),
        ((8, 4, 32), 128),  # one head of each token
        ((8, 16, 2), 32),  # a row that has two axes
        ((64, 64), 192),  # every third row
        ((4, 128), 16),  # a whole tile in each row
    ],
)
def test_a_stride_that_makes_sense_for_the_array(touch, shape, stride):
    assert touch("load", np.zeros(shape, np.float32), stride) == []


def test_a_transposed_view_read_as_row_major(touch):
    x = np.zeros((64, 64), np.float32)
    words = "strides (1, 64)", "layout::col_major with stride 64"
    assert_one(touch("load", x.T), "warning", "layout-mismatch", "load", *words)
    assert touch("by_columns", x.T) == []
    assert touch("by_columns", x) == []  # the usual way to get a transpose


def test_a_packed_read_as_row_major_and_the_reverse(touch, target):
    b = np.zeros((32, 32), BF16)
    packed = pyjm.pack(b, target=target)
    found = touch("checked_b", packed, 32, extent=(32, 32))
    assert_one(found, "warning", "layout-mismatch", "b", "ext_intel_packed and stride 64")
    assert_one(touch("packed_b", b, 64), "warning", "layout-mismatch", "packed", "pyjm.pack")

    assert touch("checked_b", b, 32, extent=(32, 32)) == touch("packed_b", packed, 64) == []
    for by_hand in (b.reshape(16, 64), b.reshape(16, 32, 2), b.ravel(), packed.storage):
        assert touch("packed_b", by_hand, 64) == []


def test_a_checked_b_whose_height_ends_inside_a_word(touch):
    b = np.zeros((16, 64), BF16)
    found = touch("checked_b", b, extent=(15, 64))
    assert_one(found, "warning", "checked-height-multiple", "b", "7965", "height of 16")
    assert touch("checked_b", b, extent=(14, 64)) == []


@settings(max_examples=40)
@given(data=st.data(), row=st.integers(-9, 12), col=st.integers(-17, 20))
def test_a_fallback_store_to_a_view_of_any_strides(target, data, row, col):
    x = data.draw(any_strides(np.zeros((11, 19), np.float32), may_repeat=False))
    stride, step = (each // 4 for each in x.strides)
    numbers = (0, stride, row, col, 11, 19, step)
    assert TOUCH.run(target, "scatter", None, x, None, *numbers) == []
    rows, cols = np.indices(x.shape)
    assert_array_equal(x, (rows >= row) & (rows < row + 8) & (cols >= col) & (cols < col + 16))


@pytest.mark.parametrize(
    "call",
    [
        {"x": None},
        {"shift": 1 << 40},
        {"stride": -64},
        {"stride": 1 << 61 | 64, "extent": (2, 16)},
        {"step": 1 << 45},
        {"row": 12, "extent": (20, 32)},
        {"col": 24, "extent": (16, 40)},
        {"row": -4, "extent": (-1, 32)},
    ],
)
def test_a_fallback_store_out_of_bounds_is_not_made(touch, zeros, call):
    x = zeros(16, 64)
    found = touch("scatter", **{"x": x[:, :32]} | call)
    assert_one(found, "error", "bounds", "scatter", "joint_matrix_store_fallback")
    assert not np.asarray(x).any()


@pytest.mark.parametrize("shift", [0, 1 << 40])
def test_a_prefetch_may_have_any_pointer(touch, shift):
    assert touch("prefetch", None, shift=shift) == []


def test_one_rule_can_be_switched_off(touch):
    rows = np.zeros((16, 72), np.float32)
    assert touch("load", rows, 72, col=64, ignore=["row-overrun"]) == []
    assert_one(touch("load", rows, 72, col=64, ignore="clipping"), "warning", "row-overrun", "load")


def test_switching_bounds_off_does_not_make_the_call(touch, zeros):
    x = zeros(16, 64)
    assert touch("store", x[:4], ignore=["bounds"]) == []
    assert touch("store", None, ignore=["bounds"]) == []
    assert not np.asarray(x).any()


@pytest.mark.parametrize(
    ("ignore", "error", "text"),
    [
        (["row-overun"], ValueError, "Did you mean 'row-overrun'.*Choices: base-alignment, bounds"),
        ([3], TypeError, "ignore must name rules"),
        (None, TypeError, "ignore must name rules"),
    ],
)
def test_only_a_rule_can_be_switched_off(ignore, error, text):
    with pytest.raises(error, match=text):
        pyjm.Kernel("", "k", ignore=ignore)

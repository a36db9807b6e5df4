"""Tiles that are read before they are set, and calls that Intel's compiler cannot build."""

import numpy as np
import pytest
from helpers import BF16
from mistakes import Scenarios, assert_one
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.device

MULTIPLY = Scenarios(
    "float *out, const bfloat16 *ones, int set, int count",
    """
  joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
  sums c[3], d;
  if (set & 1) joint_matrix_load(group, a, global_pointer(ones), 32);
  if (set & 2) joint_matrix_fill(group, b, 2);
  for (int i = 0; i < count; ++i)
    if (set & 4 << i) joint_matrix_fill(group, c[i], i);
  for (int i = 0; i < count; ++i) {
    if (what == apply) joint_matrix_apply(group, d, [=](float &x) { x = i; });
    if (what == last) joint_matrix_copy(group, c[2], d); // last
    if (what == mad) joint_matrix_mad(group, d, a, b, c[i]); // mad
    if (what == copy) joint_matrix_copy(group, c[i], d); // copy
    // Where what == store, nothing has set d.
    joint_matrix_store(group, d, global_pointer(out), i * 8, 0, 16, by_rows); // store
  }
""",
)
ALL = 0b11111


@pytest.fixture
def multiply(target):
    def run(what, set_tiles, **keywords):
        run.out = np.zeros((3, 8, 16), np.float32)
        ones = np.ones((8, 32), BF16)
        return MULTIPLY.run(target, what, run.out, ones, set_tiles, 3, **keywords)

    return run


@pytest.mark.native
@pytest.mark.parametrize(
    ("what", "set_tiles", "words"),
    [
        ("mad", 0b00011, "the accumulator C is read before any call has set it"),
        ("mad", 0b10111, "the accumulator C is read"),
        ("mad", 0b11100, "A and B are read"),
        ("copy", 0b01111, "the source is read"),
        ("last", 0b01111, "the source is read"),
        ("store", ALL, "the tile is read"),
    ],
)
def test_a_tile_that_is_read_before_it_is_set(multiply, what, set_tiles, words):
    assert_one(multiply(what, set_tiles), "error", "unset-tile", what, words, "joint_matrix_fill")


@pytest.mark.native
@pytest.mark.parametrize(
    ("what", "values"),
    [("mad", [32, 33, 34]), ("copy", [0, 1, 2]), ("apply", [0, 1, 2]), ("last", [2, 2, 2])],
)
def test_tiles_that_are_set(multiply, what, values):
    assert multiply(what, ALL) == []
    assert_array_equal(multiply.out.T, np.broadcast_to(values, (16, 8, 3)))


@pytest.mark.native
def test_a_call_on_an_unset_tile_is_still_made(multiply):
    assert multiply("mad", 0b10111, ignore=["unset-tile"]) == []
    assert_array_equal(multiply.out[::2, 0, 0], [32, 34])


GAPS = Scenarios(
    "float *x, layout order",
    """
  joint_matrix<sub_group, bfloat16, use::a, 16, 16, layout::row_major> tall_a;
  joint_matrix<sub_group, bfloat16, use::a, 8, 16, layout::row_major> a;
  joint_matrix<sub_group, bfloat16, use::b, 16, 16, layout::row_major> b;
  joint_matrix<sub_group, float, use::accumulator, 16, 16> tall_c;
  joint_matrix<sub_group, precision::tf32, use::a, 4, 8, layout::row_major> four;
  joint_matrix<sub_group, precision::tf32, use::a, 8, 8, layout::row_major> eight;
  sums c;
  const auto at = global_pointer(x);
  const auto fill = [&](auto &...tiles) { (joint_matrix_fill(group, tiles, 0), ...); };
  const auto number = [](float &value, size_t row, size_t) { value = row; };
  fill(tall_a, a, b, tall_c, c);
  if (what == tall_mad) joint_matrix_mad(group, tall_c, tall_a, b, tall_c); // tall_mad
  if (what == mad) joint_matrix_mad(group, c, a, b, c);
  if (what == checked) joint_matrix_store_checked(group, c, at, 64, order, 64, 64, 0, 0); // checked
  if (what == four_rows) joint_matrix_load(group, four, at, 64); // four_rows
  if (what == eight_rows) joint_matrix_load(group, eight, at, 64);
  if (what == number_tf32) joint_matrix_apply(group, eight, number); // number_tf32
  if (what == number_sums) joint_matrix_apply(group, c, number);
  if (what == wide_prefetch) joint_matrix_prefetch<8, 32>(group, x, 64, by_rows); // wide_prefetch
  if (what == prefetch) joint_matrix_prefetch<8, 16>(group, x, 64, by_rows);
""",
    "PYJM_PROPERTY(nd_range_kernel<1>) PYJM_PROPERTY(sub_group_size<32>) void",
)


@pytest.mark.parametrize(
    ("gap", "twin", "words"),
    [
        ("tall_mad", "mad", "builds this wrongly for pvc: at sub-group size 32, a 16×16×16"),
        ("checked", "checked", "cannot build this for pvc: checked store to column-major"),
        ("four_rows", "eight_rows", "fewer than 8 rows. Use a tf32 A of 8 rows"),
        ("number_tf32", "number_sums", "apply with coordinates"),
        ("wide_prefetch", "prefetch", "more than 64 bytes a row"),
    ],
)
def test_a_call_that_the_compiler_cannot_build(target, gap, twin, words):
    x = np.zeros((64, 64), np.float32)
    assert_one(GAPS.run(target, gap, x, 1, ranges=(32, 32)), "warning", "compiler-gap", gap, words)
    assert GAPS.run(target, twin, x, 0, ranges=(32, 32)) == []


@pytest.mark.native
def test_a_gap_is_named_on_either_back_end(target):
    four_rows = Scenarios(
        "float *x",
        """
  joint_matrix<sub_group, precision::tf32, use::a, 4, 8, layout::row_major> four;
  if (what == load) joint_matrix_load(group, four, global_pointer(x), 16); // load
  joint_matrix_apply(group, four, [=](float &value) { *x += value; });
""",
    )
    x = np.zeros((4, 16), np.float32)
    if target.backend == "native":
        with pytest.raises(pyjm.CompileError, match=r"\[compiler-gap\] .* tf32 A of 8 rows"):
            four_rows.run(target, "load", x)
    else:
        assert_one(four_rows.run(target, "load", x), "warning", "compiler-gap", "load", "of 8 rows")

"""The oracle, against values worked out from the specifications."""

import numpy as np
import pytest

from pyjm.conformance.oracle.elements import BF16, FP32, INT8, INT32, TF32, round_to_tf32
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.conformance.oracle.products import error_bound, multiply_add
from pyjm.conformance.oracle.rules import broken_rules, risks_clipping


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("row_major", [[0, 1], [10, 11], [20, 21], [30, 31]]),
        ("col_major", [[0, 10], [1, 11], [2, 12], [3, 13]]),
        ("packed", [[0, 2], [1, 3], [10, 12], [11, 13]]),
    ],
)
def test_layouts(layout, expected):
    tile = Tile("b", BF16, 4, 2, layout)
    assert Placement(10).offsets(tile).tolist() == expected
    assert (Placement(10, 3, 4).offsets(tile) - 34).tolist() == expected


def test_a_window_is_in_storage_coordinates():
    inside = Placement(10, extent=(1, 2)).inside(Tile("b", BF16, 4, 2, "packed"))
    assert np.argwhere(inside).tolist() == [[0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("at", "broken"),
    [
        (Placement(2**23), set()),
        (Placement(2**23 + 4), {"stride-max"}),
        (Placement(1030), {"stride-multiple"}),
        (Placement(12), {"stride-min"}),
        (Placement(32, misalignment=2), {"base-alignment"}),
        (Placement(32, 1, 3), {"row-alignment", "column-alignment"}),
        (Placement(32, extent=(8, 15)), {"width-multiple"}),
    ],
)
def test_rules(at, broken):
    assert broken_rules(Tile("a", BF16, 8, 16), at, has_block_io=True) == broken


def test_clipping():
    tile = Tile("accumulator", FP32, 8, 16)
    assert risks_clipping(tile, Placement(20, row_index=2))  # 32 + 64 bytes, in a pitch of 80
    assert not risks_clipping(tile, Placement(20, row_index=1))  # 16 + 64


@pytest.mark.parametrize(
    ("bits", "rounded"),
    [(0x3F801000, 0x3F800000), (0x3F803000, 0x3F804000), (0x7F7FF000, 0x7F800000)],
)
def test_tf32_ties_go_to_even(bits, rounded):
    assert round_to_tf32(np.array([bits], np.uint32).view(np.float32)).view(np.uint32) == rounded


def test_integers_wrap():
    one = INT8.cast([[1]])
    assert multiply_add(one, one, INT32.cast([[2**31 - 1]])) == -(2**31)


def test_the_bound_grows_with_k_and_still_catches_a_lost_term():
    def relative(depth, accumulator):
        a, types = np.ones((1, depth)), (TF32, TF32, accumulator, accumulator)
        return error_bound(types, a, a.T, np.zeros((1, 1))).item() / depth

    assert relative(32, FP32) == pytest.approx(2 * relative(16, FP32), rel=1e-3)
    assert relative(32, FP32) == pytest.approx(32 * 2**-23, rel=1e-3)
    assert relative(16, BF16) < relative(32, BF16) < 1 / 32

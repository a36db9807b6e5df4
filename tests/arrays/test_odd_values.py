"""Values whose bytes are not what they seem: bools other than 0 and 1, and masked numbers."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.native
BOOLS = np.array([2, 1, 4, 0, 128, 255, 2, 2] * 4, np.uint8).view(bool)
ONES = np.ones((4, 4), np.float16)


@pytest.mark.parametrize("op", ["logical_and", "bit_xor"])
def test_any_byte_but_0_is_true(target, op):
    oracle = {"logical_and": np.logical_and, "bit_xor": np.logical_xor}[op]
    expected = oracle.accumulate(BOOLS.view(np.uint8) != 0).view(np.uint8)
    for x in (
        BOOLS,
        pyjm.asarray(BOOLS, target=target),
        np.repeat(BOOLS.view("u1"), 2).view("?")[::2],
    ):
        assert_array_equal(np.asarray(pyjm.scan(x, op, target=target)).view(np.uint8), expected)
    groups = pyjm.group_scan(BOOLS, op, local_range=32, scope="work_group", target=target)
    assert_array_equal(groups.values[0].view(np.uint8), expected)


@pytest.mark.parametrize("masked", [np.ma.masked, np.ma.array(1, mask=True)], ids=["real", "int"])
@pytest.mark.parametrize(
    "call",
    [
        lambda it: pyjm.matmul(ONES, ONES, scale=it),
        lambda it: pyjm.matmul(ONES, ONES, mask=False, mask_value=it),
        lambda it: pyjm.scan(ONES, init=it),
        lambda it: pyjm.scan(ONES, axis=it),
        lambda it: pyjm.group_scan(ONES[0], local_range=4, init=it),
        lambda it: pyjm.joint_matrix_fill(it, "accumulator", (8, 16), "fp32"),
        lambda it: pyjm.check("bf16", it),
        lambda it: pyjm.asarray([[it.reshape(1)]]),
    ],
)
def test_a_masked_number_is_refused(target, call, masked):
    with pytest.raises(TypeError, match="masked"):
        call(masked)


def test_a_masked_arrays_visible_number_is_taken(target):
    assert (pyjm.matmul(ONES, ONES, scale=np.ma.array(2.0), target=target) == 8).all()

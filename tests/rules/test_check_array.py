import numpy as np
import pytest
from helpers import BF16

import pyjm

MATRIX = np.zeros((64, 64), BF16)


def rules(array, **keywords):
    return [finding.rule for finding in pyjm.check_array(array, **keywords).errors]


def test_the_stride_comes_from_the_array():
    assert rules(np.zeros((8, 1030), BF16)) == ["stride-multiple"]
    assert rules(np.zeros((8, 1032), BF16)[:, :1030]) == []
    assert rules(np.zeros((1030, 8), BF16, order="F")) == ["stride-multiple"]


def test_the_address_counts_from_the_owner_wherever_malloc_put_it():
    for _ in range(20):
        owner = np.zeros((8, 128), BF16)
        assert not pyjm.check_array(owner[:, 32:], checked=True).warnings
        assert pyjm.check_array(owner[:, 16:], checked=True).warnings
        assert rules(owner[:, 1:]) == ["base-alignment"]


def test_findings_name_the_index_that_the_caller_gave():
    (in_c_order,) = pyjm.check_array(MATRIX, row_index=2, col_index=3).errors
    (in_fortran_order,) = pyjm.check_array(MATRIX.T, row_index=3, col_index=2).errors
    assert in_c_order.message.startswith("col_index 3 ")
    assert in_fortran_order.message.startswith("row_index 3 ")
    (edge,) = pyjm.check_array(MATRIX.T[:40], row_index=34, use="a", shape=(8, 16)).errors
    assert "row_index 34 + 8 = 42" in edge.message
    assert "height is 40" in edge.message


def test_only_the_checked_form_may_cross_the_edge():
    tile = {"row_index": 60, "col_index": 0, "use": "a", "shape": (8, 16)}
    assert rules(MATRIX, **tile) == ["bounds"]
    assert rules(MATRIX, checked=True, **tile) == []


def test_arrays_that_no_stride_describes():
    assert rules(MATRIX[:, ::2]) == rules(MATRIX[:, 62::-1]) == ["unit-stride"]
    assert rules(MATRIX[::-1]) == rules(np.broadcast_to(MATRIX[0], (8, 64))) == ["stride-min"]


def test_a_float32_operand_is_judged_as_tf32():
    assert rules(np.zeros((8, 16), np.float32), use="a", shape=(8, 8)) == []


@pytest.mark.parametrize(
    ("array", "error", "text"),
    [
        (MATRIX[0], ValueError, "must be 2-D"),
        ([[1.0]], TypeError, "not list"),
        (np.zeros((8, 16), ">f4"), TypeError, "wrong order"),
        (np.zeros((8, 16), complex), ValueError, "complex128"),
    ],
)
def test_what_is_no_matrix(array, error, text):
    with pytest.raises(error, match=text):
        pyjm.check_array(array)

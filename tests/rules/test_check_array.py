import numpy as np
import pytest
import torch
from helpers import BF16
from hypothesis import given
from hypothesis import strategies as st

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


def all_rules(verdict):
    return {finding.rule for finding in (*verdict.errors, *verdict.warnings)}


def test_a_batch_names_the_first_matrix_that_breaks_a_rule():
    batch = np.zeros((3, 5, 8 * 64 + 1), BF16)[..., :-1].reshape(3, 5, 8, 64)
    assert rules(batch[0, 0]) == rules(batch[::2, ::2]) == []
    (finding,) = pyjm.check_array(batch).errors
    assert finding.message == "in array[0, 1], address 1026 is not a multiple of 4 bytes."
    assert "64 bytes apart" in finding.fix


def test_a_rule_that_every_matrix_breaks_is_reported_once():
    batch = np.zeros((4, 8, 1030), BF16)
    assert pyjm.check_array(batch) == pyjm.check_array(batch[0])
    assert pyjm.check_array(batch.mT) == pyjm.check_array(batch[0].T)


@given(
    axes=st.lists(st.tuples(st.integers(1, 4), st.integers(-70, 70)), min_size=1, max_size=3),
    unit=st.sampled_from([1, 4, 16, 64]),
    stride=st.sampled_from([64, 80, 128, 130]),
    transposed=st.booleans(),
    checked=st.booleans(),
)
def test_a_batch_breaks_the_rules_that_its_matrices_break(axes, unit, stride, transposed, checked):
    lengths, steps = zip(*axes, strict=True)
    strides = (*(step * unit for step in steps), stride, 2)
    batch = np.ndarray((*lengths, 32, 32), BF16, np.zeros(1 << 17, np.uint8), 1 << 16, strides)
    batch = batch.mT if transposed else batch
    tile = {"use": "b", "shape": (16, 16), "row_index": 16, "col_index": 16, "checked": checked}
    each = [all_rules(pyjm.check_array(batch[index], **tile)) for index in np.ndindex(lengths)]
    assert all_rules(pyjm.check_array(batch, **tile)) == set().union(*each)


def test_a_batch_may_be_too_long_to_walk():
    shape = (10**5, 10**5, 8, 64)
    assert rules(torch.empty(shape, dtype=torch.int8, device="meta")) == []
    odd = torch.empty_strided(shape, (512 * 10**5 + 1, 512, 64, 1), dtype=torch.int8, device="meta")
    assert pyjm.check_array(odd).errors[0].message.startswith("in array[1, 0], ")


def test_an_empty_batch_is_out_of_bounds_as_an_empty_matrix_is():
    assert rules(np.zeros((0, 8, 64), BF16)) == ["bounds"]


def test_a_packed_batch(target):
    packed = pyjm.pack(np.zeros((3, 32, 32), BF16), target=target)
    assert rules(packed, use="b", shape=(16, 16), row_index=16) == []
    assert rules(packed, use="b", shape=(16, 16), row_index=18) == ["bounds"]


@pytest.mark.parametrize("keywords", [{"requires_grad": True}, {"device": "meta"}], ids=str)
def test_a_tensor_needs_no_values_and_may_require_a_gradient(keywords):
    tensor = torch.zeros(2, 8, 1032, dtype=torch.bfloat16, **keywords)
    array = np.zeros(tensor.shape, BF16)
    seen = set()
    for view in (
        lambda x: x,
        lambda x: x.mT,
        lambda x: x[1, :, 1:],
        lambda x: x[..., 16:],
        lambda x: x[..., ::2],
        lambda x: x.reshape(-1, 6),
    ):
        verdict = pyjm.check_array(view(tensor), checked=True)
        assert verdict == pyjm.check_array(view(array), checked=True)
        seen |= all_rules(verdict)
    assert seen >= {"base-alignment", "checked-base-alignment", "unit-stride", "stride-multiple"}


@pytest.mark.parametrize(
    ("array", "error", "text"),
    [
        (torch.eye(8).to_sparse(), TypeError, "has no strides"),
        (torch.empty(8, 16, dtype=torch.int64, device="meta"), ValueError, "int64"),
        (MATRIX[0], ValueError, "must be 2-D"),
        ([[1.0]], TypeError, "not list"),
        (np.zeros((8, 16), ">f4"), TypeError, "wrong order"),
        (np.zeros((8, 16), complex), ValueError, "complex128"),
    ],
)
def test_what_is_no_matrix(array, error, text):
    with pytest.raises(error, match=text):
        pyjm.check_array(array)

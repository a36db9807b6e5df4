"""What people do with any Python object: pickle it, copy it, compare it, and misspell it."""

import copy
import gc
import pickle

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

import pyjm

A, B = small_integers((8, 33), BF16), small_integers((33, 17), BF16, seed=1)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("on_device", [False, True])
def test_a_copy_of_a_packed_matrix_has_its_own_memory(target, duplicate, on_device):
    original = pyjm.pack(pyjm.asarray(B, target=target) if on_device else B, target=target)
    packed = duplicate(original)
    if not on_device:
        original.storage[...] = 0
    del original
    gc.collect()
    assert_array_equal(pyjm.matmul(A, packed, target=target), exact_product(A, B))
    assert_array_equal(pyjm.joint_matrix_load(packed, "b", (16, 16), target=target), B[:16, :16])


def test_tiles_targets_and_errors_survive_a_pickle(target):
    tile = pyjm.joint_matrix_fill(3, "accumulator", (8, 16), "fp32", target=target)
    error = pyjm.RestrictionError(pyjm.check("bf16", 1030).errors)
    same_tile, same_error = pickle.loads(pickle.dumps((tile, error)))
    assert repr(same_tile.target) == repr(target)
    assert_array_equal(pyjm.joint_matrix_copy(same_tile), np.full((8, 16), 3))
    assert same_error.findings == error.findings


def test_device_memory_refuses_a_pickle(target):
    for duplicate in (pickle.dumps, copy.deepcopy):
        with pytest.raises(TypeError, match=r"numpy\.asarray"):
            duplicate(pyjm.asarray(A, target=target))


def test_arrays_and_tiles_compare_by_value(target):
    first, second = (pyjm.asarray(np.arange(3.0), target=target) for _ in range(2))
    assert (first == second).all()
    assert (first == second[::-1]).tolist() == [False, True, False]
    assert (first != 1).tolist() == [True, False, True]
    assert (bool(first[:1]), int(first[1]), float(first[2])) == (False, 1, 2.0)
    tiles = [pyjm.joint_matrix_fill(n, "c", (8, 16), "f32", target=target) for n in (3, 3, 4)]
    assert (tiles[0] == tiles[1]).all()
    assert not (tiles[0] == tiles[2]).any()


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("i8", np.int8),
        ("U8", np.uint8),
        ("f16", np.float16),
        ("std::int32_t", np.int32),
        ("sycl::half", np.float16),
        ("torch.bfloat16", BF16),
    ],
)
def test_a_types_name_means_the_same_in_every_call(target, name, dtype):
    assert pyjm.empty(1, name, target=target).dtype == dtype
    assert pyjm.padded_stride(name, 1) == 64 // np.dtype(dtype).itemsize


def test_other_names_as_people_type_them(target):
    x = np.arange(1, 9, dtype=np.float32)
    for operator in ("sum", "+", np.add):
        assert_array_equal(pyjm.scan(x, operator, target=target), np.cumsum(x))
    assert pyjm.group_scan(x, local_range=8, scope="SubGroup", target=target).sizes.sum() == 8
    for device, hint in (("cpuu", "Did you mean 'cpu'"), ("PVC", "an architecture")):
        with pytest.raises(pyjm.DeviceError, match=hint):
            pyjm.Target(device)
    assert pyjm.check("bf16", 64, arch="sm80", layout="RowMajor").ok

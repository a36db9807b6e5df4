import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native]
HUNDREDS = np.full((3, 64), 100, np.int8)


def test_between_arrays_and_packeds_it_is_matmul():
    a, b = small_integers((5, 33), BF16), small_integers((33, 7), BF16, seed=1)
    for right in (pyjm.asarray(b), pyjm.pack(b)):
        result = pyjm.asarray(a) @ right
        assert isinstance(result, pyjm.Array)
        assert_array_equal(np.asarray(result), exact_product(a, b).astype("f4"), strict=True)
    with pytest.raises(TypeError, match="only b can be"):
        pyjm.pack(a) @ pyjm.asarray(b)


@pytest.mark.parametrize("wrap", [pyjm.asarray, pyjm.pack])
@pytest.mark.parametrize("other", ["int8", "uint8", "bool"])
def test_an_8_bit_sum_does_not_wrap(wrap, other):
    b = HUNDREDS.T.astype(other)
    expected = exact_product(HUNDREDS, b).astype(np.int32)
    for result in (wrap(HUNDREDS) @ b, b.T @ wrap(HUNDREDS.T), np.matmul(wrap(HUNDREDS), b)):
        assert type(result) is np.ndarray
        assert_array_equal(result, expected, strict=True)


def test_nor_does_one_beyond_int32_or_of_a_tile():
    row = np.full(200_000, 127, np.int8)
    assert pyjm.asarray(row) @ row == 127 * 127 * 200_000
    tile = pyjm.joint_matrix_load(np.full((8, 64), 100, np.int8), "a", (8, 32))
    assert (tile @ HUNDREDS.T[:32] == 320_000).all()


def test_in_place_it_fits_or_is_refused():
    a, identity = HUNDREDS.copy(), np.eye(64, dtype=np.int8)
    a @= pyjm.pack(-identity)
    assert (a == -100).all()
    with pytest.raises(OverflowError, match="holds -200, which out's int8 cannot"):
        a @= pyjm.asarray(2 * identity)
    assert (a == -100).all()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(BF16, BF16), ("f2", "f2"), (BF16, "f4"), ("i1", "c8"), ("f8", "f8"), ("?", "?"), ("i8", "O")],
    ids=str,
)
def test_other_types_give_what_numpy_gives(ours, theirs):
    b = small_integers((9, 4), "i2").astype(ours)
    wraps = [pyjm.asarray] + [pyjm.pack] * (ours in (BF16, "f2", "i1"))
    for a in (small_integers(shape, "i2", seed=1).astype(theirs) for shape in ((2, 5, 9), (9,))):
        for wrap in wraps:
            assert_array_equal(a @ wrap(b), a @ b, strict=True)
        assert type(a[..., :9] @ pyjm.asarray(b[:, 0])) is type(a @ b[:, 0])


def test_other_ufuncs_read_an_array_and_never_write_to_a_copy_of_it():
    values = np.arange(4.0)
    array, odd = pyjm.asarray(values), pyjm.asarray(values % 2 == 1)
    assert_array_equal(values + array, 2 * values, strict=True)
    assert (values < array).tolist() == [False] * 4
    assert np.sum(array, where=odd) == 4
    with pytest.raises(TypeError):
        np.add(values, 1, out=array)
    with pytest.raises(TypeError):
        np.add.at(array, [0], 1)

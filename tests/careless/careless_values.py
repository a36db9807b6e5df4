"""What a careless caller passes in place of a valid argument. Each is a function of that one."""

from fractions import Fraction

import numpy as np
from helpers import small_integers

_FIXED = [
    *(None, True, "", "x", "bf16", "\0", "\ud800", b"a", object(), {}, int, ..., slice(None), 1j),
    *(0, -1, 1, 3, 2**31, 2**63, -(2**63), 2**64 + 8, 10**5000, Fraction(10**5000), 0.5),
    *(float("nan"), float("inf"), np.float32(2), np.uint64(2**63), np.True_),
    *((), (0, 0), (-8, 16), (2**63, 2), (10**5000, 16), (0.5, 10**5000), (8, 16, 1), range(3)),
    *([[1], [2]], [[1], [2, 3]], ["a"], [10**5000], {"names": 1}),
    np.broadcast_to(np.float32(1), (2**20, 2**20, 2**20)),
]
_ARRAYS = [
    lambda: np.array(3),
    lambda: np.zeros(0),
    lambda: np.zeros((0, 0), np.float32),
    lambda: small_integers((40, 64), np.float32)[::-1, ::3],
    lambda: small_integers(64, np.float32),
    *(
        lambda kind=kind: np.ones((4, 4), kind)
        for kind in (object, complex, "U2", "M8[s]", ">f4", "i4,i4", "V0", "g", bool)
    ),
]


def _laid_out(values, strides, offset=0):
    """The same values, as far as they fit, with strides and an offset in bytes."""
    memory = np.zeros(offset + values.itemsize + np.dot(values.shape, strides), np.uint8)
    array = np.ndarray(values.shape, values.dtype, memory, offset, strides)
    array[...] = values
    return array


def _read_only(values):
    values.flags.writeable = False
    return values


DISGUISES = {
    "byte-swapped": lambda a: a.astype(a.dtype.newbyteorder()) if a.dtype.kind != "V" else a,
    "misaligned": lambda a: _laid_out(a, a.strides, offset=1),
    "fractional strides": lambda a: _laid_out(a, [2 * step + 1 for step in a.strides]),
    "overlapping": lambda a: _laid_out(a, [a.itemsize] * a.ndim),
    "reversed": lambda a: np.flip(np.flip(a).copy()),
    "stepped": lambda a: np.repeat(a, 3, axis=-1)[..., ::3],
    "Fortran": np.asfortranarray,
    "broadcast": lambda a: np.broadcast_to(a[:1], a.shape),
    "read-only": _read_only,
    "masked": np.ma.masked_array,
    "a subclass": lambda a: a.view(np.recarray),
    "one more axis": lambda a: a[None],
    "a list": lambda a: a.tolist(),
}


SCALAR_DISGUISES = {
    "a NumPy scalar": lambda it: np.array(it)[()] if type(it) in (bool, int, str) else it,
    "a list for a tuple": lambda it: list(it) if type(it) is tuple else it,
}


def _disguising(change):
    return lambda valid: change(valid) if isinstance(valid, np.ndarray) else valid


REPLACEMENTS = {
    **{f"value {index}": lambda _, value=value: value for index, value in enumerate(_FIXED)},
    **{f"array {index}": lambda _, make=make: make() for index, make in enumerate(_ARRAYS)},
    **{name: _disguising(change) for name, change in DISGUISES.items()},
    **SCALAR_DISGUISES,
}

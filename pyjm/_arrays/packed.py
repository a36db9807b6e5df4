"""A B operand in the packed (VNNI) layout."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyjm import _cxx_rules
from pyjm._arithmetic import round_up
from pyjm._arrays.comparable import ComparedByValue
from pyjm._arrays.interop import as_view
from pyjm._arrays.numpy_operand import MatmulOperand
from pyjm._arrays.view import Shape, View
from pyjm._hardware.elements import element_of


class Packed(ComparedByValue, MatmulOperand):
    """What `pyjm.pack` returns. `numpy.asarray` gives its memory: K/v rows of N·v elements."""

    _storage: object
    _view: View
    _depth: int

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Packed with pyjm.pack.")

    @property
    def shape(self) -> Shape:
        """The logical shape, (..., K, N)."""
        *batch, _, stored_cols = self._view.shape
        return (*batch, self._depth, stored_cols // element_of(self.dtype).per_word)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._view.dtype

    @property
    def storage(self) -> Any:
        """The packed memory, as a NumPy array or a `pyjm.Array`."""
        return self._storage

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._storage, dtype, copy=copy)

    def __reduce__(self) -> tuple[Any, ...]:
        """The copy is on the host, wherever this one is."""
        return _on_host, (np.asarray(self._storage), self._depth)

    def __repr__(self) -> str:
        return f"<pyjm.Packed {self.dtype} {self.shape}>"


def make_packed(storage: object, depth: int) -> Packed:
    """`storage` must be as `packed_copy` lays it out: kernels rely on that. `depth` is K."""
    packed = object.__new__(Packed)
    packed._storage, packed._view, packed._depth = storage, as_view(storage), depth
    return packed


def storage_view(packed: Packed) -> View:
    """The packed memory. A property would be public for good."""
    return packed._view


def _on_host(words: NDArray[Any], depth: int) -> Packed:
    """Pickles name this function."""
    *leading, cols = words.shape
    stride = round_up(cols, _cxx_rules.SURFACE_ALIGNMENT_BYTES // words.itemsize)
    storage = np.zeros((*leading, stride), words.dtype)[..., :cols]
    storage[...] = words
    return make_packed(storage, depth)


def split_words(storage: View, per_word: int) -> View:
    """Packed memory as (..., K/v, v, N), so that logical row k is at [k // v, k % v]."""
    *batch, word_rows, stored_cols = storage.shape
    return storage.as_strided(
        (*batch, word_rows, per_word, stored_cols // per_word),
        (*storage.strides[:-1], 1, per_word),
    )

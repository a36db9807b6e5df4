"""Into the packed (VNNI) layout, and out of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyjm._arithmetic import divide_up
from pyjm._arrays.array import Array
from pyjm._arrays.casts import advise_cast, is_integer_type
from pyjm._arrays.copy import copy, download
from pyjm._arrays.creation import allocate_padded
from pyjm._arrays.interop import as_view
from pyjm._arrays.output import Output
from pyjm._arrays.packed import Packed, make_packed, split_words, storage_view
from pyjm._arrays.transfer import download_span
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._devices.target import Target, resolve_target
from pyjm._hardware.elements import ELEMENTS

_PER_WORD = {e.dtype_name: e.per_word for e in ELEMENTS.values() if e.per_word > 1}


def pack(b: object, *, target: Target | None = None) -> Packed:
    """Puts each 2 (16-bit) or 4 (8-bit) rows of `b` side by side in 32-bit words.

    `b` is (..., K, N). Rows that the last word lacks are 0.
    """
    if isinstance(b, Packed):
        return b
    view = as_view(b, "b")
    if view.dtype.name not in _PER_WORD:
        lossy = "int8" if is_integer_type(view.dtype) else "bf16"
        raise TypeError(
            f"b has dtype {view.dtype}, but only {', '.join(_PER_WORD)} can be packed. "
            + advise_cast("b", b, view.dtype, ("int8", "bf16"), lossy)
        )
    if view.ndim < 2:
        raise ValueError(f"b has shape {view.shape}, but must be a matrix (..., K, N).")
    storage = packed_copy(view, resolve_target(target, {"b": view.queue}))
    memory = download_span(storage) if view.queue is None else Array(storage)
    return make_packed(memory, depth=view.shape[-2])


def unpack(packed: Packed, *, target: Target | None = None, like: object = None) -> Any:
    """The matrix that `pack` was given. With `like`, it has that array's library and device."""
    if not isinstance(packed, Packed):
        raise TypeError(f"packed must be the result of pyjm.pack, not {type(packed).__name__}.")
    storage = storage_view(packed)
    if like is None:
        target = resolve_target(target, {"packed": storage.queue})
        logical = unpacked_copy(storage, packed.shape, target)
        return download(logical) if storage.queue is None else Array(logical)
    output = Output(None, like)
    logical, target = output.open(packed.shape, packed.dtype, {"packed": storage}, target)
    _unpack_into(logical, storage, target)
    return output.close()


def unpacked_copy(storage: View, shape: Shape, target: Target) -> View:
    logical = allocate_padded(shape, storage.dtype, target)
    _unpack_into(logical, storage, target)
    return logical


def _unpack_into(logical: View, storage: View, target: Target) -> None:
    per_word = _PER_WORD[storage.dtype.name]
    for words, rows in _matching_parts(split_words(storage, per_word), logical):
        copy(rows, words, target)


def packed_copy(logical: View, target: Target) -> View:
    per_word = _PER_WORD[logical.dtype.name]
    *batch, depth, cols = logical.shape
    shape = (*batch, divide_up(depth, per_word), cols * per_word)
    storage = allocate_padded(shape, logical.dtype, target)
    if depth % per_word:
        last_words = as_view(Array(storage)[..., -1, :])
        zero = view_of_host(np.zeros((), logical.dtype))
        copy(last_words, zero.broadcast_to(last_words.shape), target)
    for words, rows in _matching_parts(split_words(storage, per_word), logical):
        copy(words, rows, target)
    return storage


def _matching_parts(words: View, logical: View) -> Iterator[tuple[View, View]]:
    """Views of the same elements on both sides: the whole words, and then the last, partial one."""
    *batch, depth, cols = logical.shape
    *batch_strides, row_stride, col_stride = logical.strides
    per_word = words.shape[-2]
    whole, rest = divmod(depth, per_word)
    strides = (*batch_strides, per_word * row_stride, row_stride, col_stride)
    for first, count, rows in ((0, whole, per_word), (whole, 1, rest)):
        shape = (*batch, count, rows, cols)
        yield (
            words.as_strided(shape, words.strides, first * words.strides[-3]),
            logical.as_strided(shape, strides, first * per_word * row_stride),
        )

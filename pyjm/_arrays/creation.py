"""Device arrays whose rows are padded, so that tiles can be loaded from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyjm._arguments import integers, is_masked
from pyjm._arrays.array import Array
from pyjm._arrays.casts import advise_cast
from pyjm._arrays.copy import copy
from pyjm._arrays.interop import as_view
from pyjm._arrays.pytorch import is_tensor
from pyjm._arrays.transfer import allocate
from pyjm._arrays.view import Shape, View
from pyjm._devices.target import Target, profile_of, resolve_target
from pyjm._hardware.elements import dtype_of
from pyjm._wording import digits, shown

_MOST_DIMENSIONS = 32
_LONGEST_AXIS = 1 << 48


def _fits_a_device(dtype: np.dtype[Any]) -> bool:
    is_number = dtype.kind in "biuf" or dtype.name == "bfloat16"
    return is_number and dtype.isnative and dtype.itemsize <= 8


def allocate_padded(shape: Shape, dtype: np.dtype[Any], target: Target) -> View:
    if not _fits_a_device(dtype):
        raise TypeError(
            f"a device array cannot have dtype {dtype}. Use bool, bfloat16, or one of NumPy's own "
            "integer and real types of up to 64 bits, in native byte order."
        )
    return allocate(shape, dtype, target.queue, profile_of(target).preferred_stride_multiple)


def empty(shape: int | Sequence[int], dtype: object, *, target: Target | None = None) -> Array:
    """An uninitialised device array in C order, with rows `padded_stride` apart."""
    sides = integers("shape", shape)
    if len(sides) > _MOST_DIMENSIONS or not all(0 <= side <= _LONGEST_AXIS for side in sides):
        raise ValueError(
            f"shape ({', '.join(map(digits, sides))}) is impossible. Give at most "
            f"{_MOST_DIMENSIONS} lengths, each from 0 to 2^48."
        )
    return Array(allocate_padded(sides, dtype_of(dtype), resolve_target(target, {})))


def asarray(array: object, *, target: Target | None = None) -> Array:
    """The values as `empty` would lay them out. A device array that is so already is not copied.

    A PyTorch tensor always is.
    """
    view = as_view(_from_lists(array) if isinstance(array, list | tuple) else array, "array")
    if not _fits_a_device(view.dtype):
        advice = advise_cast("array", array, view.dtype, ("int8", "bf16"), lossy="fp64")
        raise TypeError(f"a device array cannot have dtype {view.dtype}. {advice}")
    target = resolve_target(target, {"array": view.queue})
    # PyTorch can free a storage under its views, and would not learn of writes through an Array.
    may_share = view.queue is not None and not is_tensor(array)
    if may_share and _is_padded(view, profile_of(target).preferred_stride_multiple):
        return array if isinstance(array, Array) else Array(view)
    padded = allocate_padded(view.shape, view.dtype, target)
    copy(padded, view, target)
    return Array(padded)


def _from_lists(lists: Sequence[object]) -> object:
    try:
        values = np.asarray(lists)
    except ValueError:
        raise ValueError(
            f"array is {shown(lists)}, whose rows differ in length. Pad them."
        ) from None
    if _holds_masked(lists):
        raise TypeError("array holds masked values, whose mask would be lost. Use their .filled().")
    return values


def _holds_masked(item: object) -> bool:
    if isinstance(item, list | tuple):
        return any(map(_holds_masked, item))
    return is_masked(item)


def _is_padded(view: View, line: int) -> bool:
    steps = [stride * view.dtype.itemsize for stride in view.strides[:-1]]
    return (
        view.pointer % line == 0
        and view.strides[-1:] in ((), (1,))
        and all(step > 0 and step % line == 0 for step in steps)
        and not view.may_overlap_itself()
    )

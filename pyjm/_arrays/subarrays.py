"""The sub-arrays along some axes of an array, and where each one starts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import integers
from pyjm._arrays.interop import locate
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._wording import digits


@dataclass(frozen=True)
class Subarrays:
    """Strides and offsets count elements, and offsets start from the array's first element."""

    shape: Shape
    strides: Shape
    _batch_shape: Shape = field(repr=False)
    _batch_strides: Shape = field(repr=False)

    def __len__(self) -> int:
        return math.prod(self._batch_shape)

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """In C order of the other axes."""
        offsets = np.zeros(min(len(self), 1), np.int64)
        for length, stride in zip(self._batch_shape, self._batch_strides, strict=True):
            offsets = np.add.outer(offsets, np.arange(length, dtype=np.int64) * stride).ravel()
        return offsets


def subarrays(x: object, axes: int | Sequence[int]) -> Subarrays:
    """Describes the sub-arrays of `x` that span `axes`, in that order. Nothing is copied."""
    found = locate(x, "x")
    view = found if isinstance(found, View) else view_of_host(found)
    if not isinstance(found, View) and any(step % (found.itemsize or 1) for step in found.strides):
        raise ValueError(
            f"x has strides of {found.strides} bytes, which are not whole elements of "
            f"{found.itemsize} bytes. Pass x.copy()."
        )
    return split(view, normalize_axes(axes, view.ndim))


def split(view: View, axes: Sequence[int]) -> Subarrays:
    inside = view.transposed(axes)
    batch = view.transposed([axis for axis in range(view.ndim) if axis not in axes])
    return Subarrays(inside.shape, inside.strides, batch.shape, batch.strides)


def normalize_axes(axes: object, ndim: int) -> Shape:
    given = integers("axis", axes)
    for axis in given:
        if not -ndim <= axis < ndim:
            raise np.exceptions.AxisError(
                f"axis {digits(axis)} is out of range for an array of {ndim} dimensions."
                + (f" Use one in {-ndim}..{ndim - 1}." if ndim else "")
            )
    found = tuple(axis % ndim for axis in given)
    if len(set(found)) < len(found):
        raise ValueError(f"axes {given} name one axis twice. Name each once.")
    return found

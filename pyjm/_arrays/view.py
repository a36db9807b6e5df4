"""An address, a shape and strides: what pyjm knows of an array, wherever its memory is."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from pyjm._arithmetic import round_up

if TYPE_CHECKING:
    from dpctl import SyclQueue

Shape = tuple[int, ...]


class View(NamedTuple):
    pointer: int  # to the first element
    shape: Shape
    strides: Shape  # elements
    dtype: np.dtype[Any]
    owner: object  # keeps the memory alive
    queue: "SyclQueue | None" = None  # None for host memory
    writable: bool = True

    def __reduce__(self) -> NoReturn:
        """A copy of the pointer would outlive the memory."""
        raise TypeError(
            "an array in device memory cannot be pickled or deep-copied. Take its values with "
            "numpy.asarray."
        )

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def as_strided(self, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> "View":
        """The same memory, from `offset` elements on. Nothing checks that it stays inside."""
        pointer = self.pointer + offset * self.dtype.itemsize
        return View(
            pointer, tuple(shape), tuple(strides), self.dtype, self.owner, self.queue, self.writable
        )

    def transposed(self, axes: Sequence[int]) -> "View":
        """Axes that are left out must have length 1, or be taken at index 0."""
        return self.as_strided([self.shape[a] for a in axes], [self.strides[a] for a in axes])

    def with_new_axis(self, axis: int) -> "View":
        shape, strides = self.shape, self.strides
        return self.as_strided(
            (*shape[:axis], 1, *shape[axis:]), (*strides[:axis], 0, *strides[axis:])
        )

    def broadcast_to(self, shape: Shape, name: str = "the array") -> "View":
        if shape == self.shape:
            return self
        added = len(shape) - self.ndim
        if added < 0 or any(
            n not in (1, m) for n, m in zip(self.shape, shape[added:], strict=True)
        ):
            raise ValueError(
                f"{name} has shape {self.shape}, which does not broadcast to {shape}. Counting "
                "from the right, each of its axes must have that length or 1."
            )
        # An axis that stays 1 long keeps its stride: a 2D load needs one even for a single row.
        axes = zip(self.shape, shape[added:], self.strides, strict=True)
        kept = (stride if old == new else 0 for old, new, stride in axes)
        return self.as_strided(shape, (*[0] * added, *kept))

    def without_repeats(self, axes: int | None = None) -> "View":
        """Undoes broadcasting, in the first `axes` axes or in all."""
        shape = list(self.shape)
        for axis, stride in enumerate(self.strides[:axes]):
            if stride == 0:
                shape[axis] = min(shape[axis], 1)
        return self.as_strided(shape, self.strides)

    def byte_range(self) -> range:
        if self.size == 0:
            return range(self.pointer, self.pointer)
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        low = sum(reach for reach in reaches if reach < 0)
        high = sum(reach for reach in reaches if reach > 0) + 1
        size = self.dtype.itemsize
        return range(self.pointer + low * size, self.pointer + high * size)

    def may_overlap(self, other: "View") -> bool:
        ours, theirs = self.byte_range(), other.byte_range()
        return max(ours.start, theirs.start) < min(ours.stop, theirs.stop)

    def may_overlap_itself(self) -> bool:
        span = 1
        for stride, length in sorted(zip(map(abs, self.strides), self.shape, strict=True)):
            if length > 1 and stride < span:
                return self.size > 0
            span += (length - 1) * stride
        return False

    def on_host(self) -> NDArray[Any]:
        """NumPy's view of the same memory, which must be the host's."""
        assert self.queue is None
        if self.size == 0:
            return np.empty(self.shape, self.dtype)
        return np.asarray(_ArrayInterface(self)).view(self.dtype)


class _ArrayInterface:
    def __init__(self, view: View) -> None:
        size = view.dtype.itemsize
        self.base = view.owner
        self.__array_interface__ = {
            "version": 3,
            "data": (view.pointer, not view.writable),
            "shape": view.shape,
            "strides": tuple(stride * size for stride in view.strides),
            "typestr": f"|V{size}",  # the protocol has no name for bfloat16
        }


def dense_strides(shape: Shape, row_multiple: int = 1) -> Shape:
    """C order, with the last axis padded to a multiple."""
    if not shape:
        return ()
    strides = [1]
    step = round_up(max(shape[-1], 1), row_multiple)
    for length in reversed(shape[:-1]):
        strides.append(step)
        step *= max(length, 1)
    return tuple(reversed(strides))


def is_addressable(array: NDArray[Any]) -> bool:
    """Whether a kernel can use the array where it is: in whole, aligned, native elements."""
    return array.dtype.isnative and array.flags.aligned


def complex_refused(name: str, dtype: object) -> TypeError:
    """A cast would drop the imaginary part, so none is advised."""
    return TypeError(
        f"{name} has dtype {dtype}, but pyjm has no complex arithmetic. Work on {name}.real and "
        f"{name}.imag separately."
    )


def view_of_host(array: NDArray[Any]) -> View:
    size = array.itemsize or 1
    strides = tuple([stride // size for stride in array.strides])
    pointer = array.ctypes.data
    return View(pointer, array.shape, strides, array.dtype, array, None, array.flags.writeable)

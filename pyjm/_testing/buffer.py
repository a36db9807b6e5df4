"""A case's device memory."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyjm._arguments import integer
from pyjm._devices.memory import DeviceBuffer
from pyjm._wording import digits


class Buffer:
    """A dense array in device memory, which starts on a 64-byte boundary. `Device` makes these."""

    __module__ = "pyjm.testing"

    def __init__(self, memory: DeviceBuffer, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self._memory = memory
        self._shape = shape
        self._dtype = dtype

    def read(self, start: int = 0, count: int | None = None) -> NDArray[Any]:
        """A copy of the whole array; or, flattened, of `count` elements from `start` on."""
        start = integer("start", start)
        is_whole = start == 0 and count is None
        count = prod(self._shape) - start if count is None else integer("count", count)
        self._require_inside(start, count)
        values = np.empty(count, self._dtype)
        self._memory.read(values, start * values.itemsize)
        return values.reshape(self._shape) if is_whole else values

    def write(self, values: ArrayLike, start: int = 0) -> None:
        """Copies `values`, in row-major order, to the elements from `start` on."""
        values, start = np.ascontiguousarray(values), integer("start", start)
        if values.dtype != self._dtype:
            raise TypeError(
                f"the buffer holds {self._dtype}, and these values are {values.dtype}. Convert "
                "them with astype."
            )
        self._require_inside(start, values.size)
        self._memory.write(values, start * values.itemsize)

    def _require_inside(self, start: int, count: int) -> None:
        if not 0 <= start <= start + count <= prod(self._shape):
            raise ValueError(
                f"{digits(count)} elements from {digits(start)} on do not lie within the "
                f"buffer's {prod(self._shape)}."
            )


def memory_of(buffer: Buffer) -> DeviceBuffer:
    return buffer._memory


def dtype_in(buffer: Buffer) -> np.dtype[Any]:
    return buffer._dtype

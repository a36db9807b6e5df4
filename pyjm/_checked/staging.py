"""Host arrays on the device for one launch, with their strides, alignment and aliasing intact."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from pyjm import _rules
from pyjm._arrays.surface import address_in_owner
from pyjm._checked.log import Span
from pyjm._runtime.libraries import dpctl, sycl
from pyjm._runtime.memory import DeviceBuffer

# Around each copy, so that a pointer which overshoots one array does not land in the next.
_GAP_BYTES = 4096


def merged(spans: Iterable[Span]) -> list[Span]:
    """Joins those that overlap. Two that only touch stay apart."""
    result: list[Span] = []
    for begin, end in sorted(span for span in spans if span[0] < span[1]):
        if result and begin < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((begin, end))
    return result


class _Copy:
    """A span of host memory, which holds one array or several that overlap."""

    def __init__(self, span: Span, member: NDArray[Any], queue: dpctl.SyclQueue) -> None:
        self.begin, self.end = span
        line_offset = address_in_owner(member) - (member.ctypes.data - self.begin)
        self.offset = _GAP_BYTES + line_offset % _rules.SURFACE_ALIGNMENT_BYTES
        self.nbytes = self.end - self.begin
        self.buffer = DeviceBuffer(queue, self.offset + self.nbytes + _GAP_BYTES)
        self.pointer = self.buffer.pointer + self.offset
        sycl.copy(queue, self.pointer, self.begin, self.nbytes)

    def holds(self, array: NDArray[Any]) -> bool:
        return _lies_in(array, (self.begin, self.end))

    def write_back(self, arrays: list[NDArray[Any]]) -> None:
        if not arrays:
            return
        memory = np.empty(self.nbytes, np.uint8)
        self.buffer.read(memory, self.offset)
        for array in arrays:
            start = array.ctypes.data - self.begin
            array[...] = np.ndarray(array.shape, array.dtype, memory.data, start, array.strides)


def _lies_in(array: NDArray[Any], span: Span) -> bool:
    return array.size > 0 and span[0] <= array.ctypes.data < span[1]


class Staging:
    def __init__(self, arrays: Sequence[NDArray[Any]], queue: dpctl.SyclQueue) -> None:
        self._copies = [
            _Copy(span, next(array for array in arrays if _lies_in(array, span)), queue)
            for span in merged(byte_bounds(array) for array in arrays if array.nbytes)
        ]

    @property
    def spans(self) -> list[Span]:
        return [(copy.pointer, copy.pointer + copy.nbytes) for copy in self._copies]

    def pointer_to(self, array: NDArray[Any]) -> int:
        """Null for an empty array."""
        homes = (copy for copy in self._copies if copy.holds(array))
        return next((copy.pointer + array.ctypes.data - copy.begin for copy in homes), 0)

    def write_back(self, arrays: Sequence[NDArray[Any]]) -> None:
        """Their own elements only: what lies between them may belong to another array."""
        for copy in self._copies:
            copy.write_back([array for array in arrays if copy.holds(array)])

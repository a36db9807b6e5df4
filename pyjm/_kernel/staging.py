"""Host arrays on the device for one launch, with their strides, alignment and aliasing intact."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._arrays.origin import origin_of
from pyjm._arrays.view import View
from pyjm._devices.memory import DeviceBuffer
from pyjm._kernel.arguments import ArrayArgument
from pyjm._oneapi.libraries import dpctl, sycl
from pyjm._sanitizer.arrays import ListedArray, listed_array
from pyjm._sanitizer.log import Span

# Around each copy, so that a pointer which overshoots one array does not land in the next.
_GAP_BYTES = 4096

HostArray = tuple[NDArray[Any], bool]  # and whether the kernel takes it as bool


def _merged(spans: Iterable[Span]) -> list[Span]:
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

    def __init__(self, span: Span, members: list[HostArray], queue: dpctl.SyclQueue) -> None:
        self.begin, self.end = span
        # The lowest, since a view may have lost sight of the owner that another still knows.
        line_offset = self.begin - min(origin_of(array) for array, _ in members)
        self.offset = _GAP_BYTES + line_offset % _cxx_rules.SURFACE_ALIGNMENT_BYTES
        self.nbytes = self.end - self.begin
        self.buffer = DeviceBuffer(queue, self.offset + self.nbytes + _GAP_BYTES)
        self.pointer = self.buffer.pointer + self.offset
        if all(is_bool for _, is_bool in members):
            # NumPy takes any byte but 0 as true, and C++ only 1.
            memory = View(self.begin, (self.nbytes,), (1,), np.dtype(np.uint8), members).on_host()
            self.buffer.write(memory != 0, self.offset)
        else:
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


def _listed(argument: ArrayArgument) -> ListedArray:
    memory, size = argument.memory, argument.memory.dtype.itemsize
    strides = memory.strides
    if isinstance(memory, View):
        strides = tuple([stride * size for stride in strides])
    return listed_array(argument.name, memory.shape, strides, size, argument.is_packed)


class Staging:
    """The array arguments of a launch. Those on the host are copied to the device at once."""

    def __init__(self, arguments: Sequence[ArrayArgument], queue: dpctl.SyclQueue) -> None:
        on_host: list[HostArray] = []
        self._host_outputs: list[NDArray[Any]] = []
        for argument in arguments:
            memory = argument.memory
            if isinstance(memory, View):
                continue
            on_host.append((memory, argument.is_bool))
            if argument.is_output:
                self._host_outputs.append(memory)
        self._copies = [
            _Copy(span, [each for each in on_host if _lies_in(each[0], span)], queue)
            for span in _merged(byte_bounds(array) for array, _ in on_host if array.nbytes)
        ]
        # Each array that has elements, and the device memory from its lowest to its highest.
        self.arrays: list[ListedArray] = []
        self.allocations: list[Span] = []
        for argument in arguments:
            if argument.memory.size:
                array, pointer = _listed(argument), self.pointer_to(argument.memory)
                self.arrays.append(array)
                self.allocations.append((pointer + array.reach[0], pointer + array.reach[1]))

    def pointer_to(self, array: NDArray[Any] | View) -> int:
        if isinstance(array, View):
            return array.pointer
        address = array.ctypes.data
        for copy in self._copies:
            if array.size and copy.begin <= address < copy.end:
                return copy.pointer + address - copy.begin
        return 0  # the array is empty

    def write_back(self) -> None:
        """The outputs' own elements only: what lies between them may belong to another array."""
        for copy in self._copies:
            copy.write_back([array for array in self._host_outputs if copy.holds(array)])

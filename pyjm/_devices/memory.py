"""Device memory."""

from collections import deque
from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._oneapi.forks import require_unforked
from pyjm._oneapi.libraries import dpctl, sycl
from pyjm._wording import digits

_MOST_BYTES_REUSED = 1 << 20


@lru_cache(maxsize=64)
def _pool_of(queue: dpctl.SyclQueue, size: int) -> deque[dpctl.memory.MemoryUSMDevice]:
    """Freed allocations of this size. Intel's runtime leaks a record for each new address."""
    return deque(maxlen=8)


class DeviceBuffer:
    """An allocation that starts on a 64-byte line, and is released with its last reference."""

    _pool: deque[dpctl.memory.MemoryUSMDevice] | None = None

    def __init__(self, queue: dpctl.SyclQueue, nbytes: int) -> None:
        require_unforked()
        self.queue = queue
        self.nbytes = nbytes
        if nbytes > queue.sycl_device.max_mem_alloc_size:
            raise self._allocation_error()
        if nbytes > _MOST_BYTES_REUSED:
            self._usm = self._allocate(nbytes)
        else:
            size = 1 << max(nbytes - 1, 0).bit_length()
            pool = _pool_of(queue, size)
            try:
                self._usm = pool.pop()
            except IndexError:
                self._usm = self._allocate(size)
            self._pool = pool
        self.pointer: int = self._usm.__sycl_usm_array_interface__["data"][0]

    def __del__(self) -> None:
        if self._pool is not None:
            self._pool.append(self._usm)

    def export(self) -> dpctl.memory.MemoryUSMDevice:
        """The USM allocation, for a library that may use it for longer. It is never reused."""
        self._pool = None
        return self._usm

    def _allocate(self, size: int) -> dpctl.memory.MemoryUSMDevice:
        try:
            return dpctl.memory.MemoryUSMDevice(
                size, alignment=_cxx_rules.SURFACE_ALIGNMENT_BYTES, queue=self.queue
            )
        except dpctl.memory.USMAllocationError:
            raise self._allocation_error() from None

    def _allocation_error(self) -> MemoryError:
        device = self.queue.sycl_device
        return MemoryError(
            f"cannot allocate {digits(self.nbytes)} bytes on {device.name}, which allows "
            f"{device.max_mem_alloc_size} at once and has {device.global_mem_size} in all. Work in "
            "smaller pieces."
        )

    def _address_for(self, array: NDArray[Any], offset: int) -> int:
        if not array.flags.forc or not 0 <= offset <= self.nbytes - array.nbytes:
            raise ValueError(
                f"a transfer must be contiguous and inside the buffer's {self.nbytes} bytes, but "
                f"this one has {array.nbytes} bytes at {offset}, with strides {array.strides}."
            )
        return self.pointer + offset

    def write(self, array: NDArray[Any], offset: int = 0) -> None:
        if array.nbytes:
            sycl.copy(self.queue, self._address_for(array, offset), array.ctypes.data, array.nbytes)

    def read(self, array: NDArray[Any], offset: int = 0) -> None:
        if array.nbytes:
            sycl.copy(self.queue, array.ctypes.data, self._address_for(array, offset), array.nbytes)

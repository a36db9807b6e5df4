"""Device memory."""

from typing import Any

from numpy.typing import NDArray

from pyjm import _rules
from pyjm._runtime.libraries import dpctl, require_unforked, sycl
from pyjm._wording import digits


class DeviceBuffer:
    """An allocation that starts on a 64-byte line, and is freed with its last reference."""

    def __init__(self, queue: dpctl.SyclQueue, nbytes: int) -> None:
        require_unforked()
        self.queue = queue
        self.nbytes = nbytes
        if nbytes > queue.sycl_device.max_mem_alloc_size:
            raise self._refusal()
        try:
            self.usm = dpctl.memory.MemoryUSMDevice(
                max(nbytes, 1), alignment=_rules.SURFACE_ALIGNMENT_BYTES, queue=queue
            )
        except dpctl.memory.USMAllocationError:
            raise self._refusal() from None
        self.pointer: int = self.usm.__sycl_usm_array_interface__["data"][0]

    def _refusal(self) -> MemoryError:
        device = self.queue.sycl_device
        return MemoryError(
            f"cannot allocate {digits(self.nbytes)} bytes on {device.name}, which allows "
            f"{device.max_mem_alloc_size} at once and has {device.global_mem_size} in all. Work in "
            "smaller pieces."
        )

    def _span(self, array: NDArray[Any], offset: int) -> int:
        if not array.flags.forc or not 0 <= offset <= self.nbytes - array.nbytes:
            raise ValueError(
                f"a transfer must be contiguous and inside the buffer's {self.nbytes} bytes, but "
                f"this one has {array.nbytes} bytes at {offset}, with strides {array.strides}."
            )
        return self.pointer + offset

    def write(self, array: NDArray[Any], offset: int = 0) -> None:
        if array.nbytes:
            sycl.copy(self.queue, self._span(array, offset), array.ctypes.data, array.nbytes)

    def read(self, array: NDArray[Any], offset: int = 0) -> None:
        if array.nbytes:
            sycl.copy(self.queue, array.ctypes.data, self._span(array, offset), array.nbytes)

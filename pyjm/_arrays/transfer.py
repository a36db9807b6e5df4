"""Allocating arrays, and moving their memory between the host and a device."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arrays.view import Shape, View, dense_strides, view_of_host
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.pending import finish_pending
from pyjm._devices.target import Target, shares_host_memory
from pyjm._oneapi.libraries import dpctl, sycl


def allocate(
    shape: Shape, dtype: np.dtype[Any], queue: dpctl.SyclQueue, row_bytes: int = 1
) -> View:
    """A device array in C order, whose rows are padded to a multiple of `row_bytes`."""
    strides = dense_strides(shape, max(row_bytes // dtype.itemsize, 1))
    count = shape[0] * strides[0] if shape else 1
    if 0 in shape:
        count = 0
    buffer = DeviceBuffer(queue, count * dtype.itemsize)
    return View(buffer.pointer, shape, strides, dtype, buffer, queue)


def allocate_scratch(shape: Shape, dtype: np.dtype[Any], target: Target) -> View:
    """Memory for a kernel's own use. The host's is much the quicker to allocate."""
    if shares_host_memory(target):
        return view_of_host(np.empty(shape, dtype))
    return allocate(shape, dtype, target.queue)


def upload(array: NDArray[Any], queue: dpctl.SyclQueue) -> View:
    """A dense device copy, in Fortran order if the array has it."""
    if array.ndim > 1 and array.flags.f_contiguous and not array.flags.c_contiguous:
        return upload(array.T, queue).transposed(range(array.ndim)[::-1])
    view = allocate(array.shape, array.dtype, queue)
    assert isinstance(view.owner, DeviceBuffer)
    view.owner.write(np.asarray(array, order="C"))
    return view


def device_accessible(view: View, target: Target) -> View:
    """The same values where the device can read them. A broadcast array is not expanded."""
    if view.queue is not None or shares_host_memory(target):
        return view
    return upload(view.without_repeats().on_host(), target.queue).broadcast_to(view.shape)


def download_span(view: View) -> NDArray[Any]:
    """A host copy with the same strides, so with everything between its elements too."""
    if view.queue is None:
        return view.on_host()
    finish_pending(view.queue)
    span = view.byte_range()
    memory = np.empty(len(span), np.uint8)
    if span:
        sycl.copy(view.queue, memory.ctypes.data, span.start, len(span))
    pointer = memory.ctypes.data + view.pointer - span.start
    return View(pointer, view.shape, view.strides, view.dtype, memory).on_host()

"""Results in the caller's own library and on the caller's own device, for `like=`.

That library allocates the result, so it is an ordinary array of its kind, and pyjm writes into it.
"""

import sys
from typing import Any

import numpy as np

from pyjm._arrays.array import Array
from pyjm._arrays.interop import is_dpnp_array
from pyjm._arrays.pytorch import is_tensor
from pyjm._arrays.transfer import allocate, download_span
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._devices.target import Target, shares_host_memory
from pyjm._oneapi.libraries import dpctl, sycl
from pyjm._wording import shown


def empty_like(like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
    """A dense array in C order. Of `like`, only the library and the device count."""
    if isinstance(like, np.ndarray):
        return np.empty(shape, dtype)
    if isinstance(like, Array):
        return Array(allocate(shape, dtype, like.sycl_queue))
    if is_tensor(like):
        return _empty_tensor(like.device, shape, dtype)
    if is_dpnp_array(like):
        return _empty_dpnp_array(like, shape, dtype)
    raise TypeError(
        f"like must be a NumPy, dpnp, PyTorch or pyjm array, not {shown(like)}. Pass any array of "
        "the library and device that the result should have."
    )


def _empty_tensor(device: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
    torch = sys.modules["torch"]
    if device.type not in ("cpu", "xpu"):
        raise ValueError(
            f"like is on the device {device}, which SYCL cannot write to. Pass a tensor on the CPU "
            "or on an Intel GPU."
        )
    try:
        return torch.empty(shape, dtype=getattr(torch, dtype.name), device=device)
    except RuntimeError as error:
        raise _no_room(shape, dtype) from error


def _empty_dpnp_array(like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
    device = like.sycl_device
    has_type = {
        "bfloat16": False,
        "float16": device.has_aspect_fp16,
        "float64": device.has_aspect_fp64,
    }
    if not has_type.get(dtype.name, True):
        raise TypeError(
            f"the result has dtype {dtype}, which dpnp lacks on {device.name}. Compute it as "
            "float32, or give like a NumPy, PyTorch or pyjm array."
        )
    dpnp = sys.modules["dpnp"]
    library = dpnp if isinstance(like, dpnp.ndarray) else dpnp.tensor
    try:
        return library.empty(shape, dtype=dtype, usm_type=like.usm_type, sycl_queue=like.sycl_queue)
    except dpctl.memory.USMAllocationError as error:
        raise _no_room(shape, dtype) from error


def _no_room(shape: Shape, dtype: np.dtype[Any]) -> MemoryError:
    return MemoryError(
        f"like's device has no room for a {dtype} result of shape {shape}. Work in smaller pieces."
    )


def is_device_accessible(view: View, target: Target) -> bool:
    """Whether the target's kernels can write this memory."""
    if view.queue is None:
        return shares_host_memory(target)
    place = view.queue.sycl_device, view.queue.sycl_context
    return place == (target.device, target.queue.sycl_context)


def move_dense(dest: View, source: View) -> None:
    """Both are dense in C order, and at least one is on a device."""
    if dest.size == 0:
        return
    queues = [view.queue for view in (dest, source) if view.queue is not None]
    if queues[0].sycl_context != queues[-1].sycl_context:  # neither knows the other's memory
        source = view_of_host(download_span(source))
    sycl.copy(queues[0], dest.pointer, source.pointer, dest.size * dest.dtype.itemsize)

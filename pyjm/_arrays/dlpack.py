"""DLPack, in both directions."""

from typing import Any

from pyjm import _dlpack
from pyjm._arrays.view import View, dense_strides
from pyjm._restrictions.elements import dtype_of

_CPU, _ONEAPI = 1, 14
_TYPES = {
    **{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits) for bits in (16, 32, 64)},
    "bfloat16": (4, 16),
    "bool": (6, 8),
}
_NAMES = {(*code, 1): name for name, code in _TYPES.items()}


def view_of_dlpack(tensor: Any, name: str) -> View:
    device_type, device_id = tensor.__dlpack_device__()
    if device_type not in (_CPU, _ONEAPI):
        raise ValueError(
            f"{name} is on a device that SYCL cannot reach (DLPack type {int(device_type)}). Move "
            "it to the CPU or to an Intel GPU."
        )
    # PyTorch keeps a pending negation out of the memory, and exports the memory alone.
    if callable(getattr(tensor, "is_neg", None)) and tensor.is_neg():
        raise ValueError(f"{name} has a pending negation. Pass {name}.resolve_neg().")
    queue = None
    if device_type == _ONEAPI:
        from pyjm._runtime.devices import queue_for
        from pyjm._runtime.libraries import dpctl

        queue = queue_for(dpctl.get_devices()[device_id])
    try:
        capsule = tensor.__dlpack__(max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1.0
        capsule = tensor.__dlpack__()
    taken = _dlpack.consume(capsule)
    if taken["type"] not in _NAMES:
        raise TypeError(
            f"{name} has the DLPack type (code, bits, lanes) = {taken['type']}. Cast it to a type "
            "that NumPy has, or to bfloat16."
        )
    view = View(
        taken["pointer"],
        taken["shape"],
        taken["strides"] or dense_strides(taken["shape"]),
        dtype_of(_NAMES[taken["type"]]),
        taken["owner"],
        queue,
        not taken["read_only"],
    )
    if view.pointer == 0 and view.size:
        raise ValueError(f"{name} has a shape but no memory. Pass a tensor that holds its values.")
    return view


def dlpack_device(view: View) -> tuple[int, int]:
    if view.queue is None:
        return _CPU, 0
    device = view.queue.sycl_device
    if view.queue.sycl_context != device.sycl_platform.default_context:
        raise BufferError("DLPack can only name memory of a platform's default SYCL context.")
    return _ONEAPI, device.get_unpartitioned_parent_device().get_device_id()


def to_dlpack(view: View, versioned: bool) -> object:
    start = view.byte_range().start  # dpnp takes it that nothing lies before the pointer
    return _dlpack.produce(
        view.owner,
        start,
        view.pointer - start,
        view.shape,
        view.strides,
        _TYPES[view.dtype.name],
        dlpack_device(view),
        not view.writable,
        versioned,
    )


def is_host_device(device: tuple[int, int]) -> bool:
    return device[0] == _CPU

"""DLPack, in both directions."""

from types import SimpleNamespace
from typing import Any, NamedTuple

from pyjm import _dlpack
from pyjm._arrays import pytorch
from pyjm._arrays.view import View, dense_strides
from pyjm._hardware.elements import dtype_of

_CPU, _ONEAPI = 1, 14
_PINNED_HOST = 3  # named after CUDA, but PyTorch gives it for any GPU's pinned host memory
# In the order of their codes. No kernel takes them, but each call says what to cast them to.
_FLOAT8 = ("e3m4", "e4m3", "e4m3b11fnuz", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")
_TYPES = {
    **{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits) for bits in (16, 32, 64)},
    "bfloat16": (4, 16),
    "bool": (6, 8),
    **{f"float8_{form}": (code, 8) for code, form in enumerate(_FLOAT8, start=7)},
}
_NAMES = {(*code, 1): name for name, code in _TYPES.items()}


class _ProducerMemory(NamedTuple):
    """The owner of a producer's memory."""

    capsule: object  # gives the memory back when it is dropped
    base: object  # the producer's array, under NumPy's name for it


def view_of_dlpack(tensor: Any, name: str) -> View:
    _require_reachable(tensor.__dlpack_device__()[0], name)
    if pytorch.is_tensor(tensor):
        pytorch.require_plain_type(tensor, name)
    # PyTorch keeps a pending negation out of the memory, and exports the memory alone.
    if callable(getattr(tensor, "is_neg", None)) and tensor.is_neg():
        raise ValueError(f"{name} has a pending negation. Pass {name}.resolve_neg().")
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
        _ProducerMemory(taken["owner"], tensor),
        writable=not taken["read_only"],
    )
    if view.pointer == 0 and view.size:
        raise pytorch.no_memory(name)
    if pytorch.is_tensor(tensor):
        pytorch.require_storage(tensor, view, name)
    # PyTorch's `__dlpack_device__` counts its own GPUs. The capsule counts SYCL's devices.
    device_type, device_id = taken["device"]
    _require_reachable(device_type, name)
    return _on_device(view, device_id, name) if device_type == _ONEAPI else view


def _require_reachable(device_type: int, name: str) -> None:
    if device_type not in (_CPU, _PINNED_HOST, _ONEAPI):
        raise ValueError(
            f"{name} is on a device that SYCL cannot reach (DLPack type {int(device_type)}). Move "
            "it to the CPU or to an Intel GPU."
        )


def _on_device(view: View, device_id: int, name: str) -> View:
    from pyjm._devices.discovery import name_of, queue_for
    from pyjm._oneapi.forks import require_unforked
    from pyjm._oneapi.libraries import dpctl

    require_unforked()
    devices = dpctl.get_devices()
    if not 0 <= device_id < len(devices):
        raise ValueError(
            f"{name} is on SYCL device number {device_id}, but pyjm sees only {len(devices)}. "
            "`pyjm devices` lists them. Move it to one of those, or to the CPU."
        )
    queue = queue_for(devices[device_id])
    if view.size:
        first_byte = {"version": 1, "data": (view.pointer, True), "shape": (1,), "typestr": "|u1"}
        try:  # dpctl asks the context whether it knows the address
            dpctl.memory.as_usm_memory(
                SimpleNamespace(__sycl_usm_array_interface__=first_byte | {"syclobj": queue})
            )
        except ValueError:
            raise ValueError(
                f"{name} is said to be on {name_of(queue.sycl_device)}, but that device's default "
                "SYCL context, which DLPack implies, does not know its memory. Move it to the CPU."
            ) from None
    return view._replace(queue=queue)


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

"""Waiting for the work that other libraries have queued. Both return before their kernels end."""

import sys
from functools import cache
from types import ModuleType

from pyjm import _dlpack
from pyjm._oneapi.forks import require_unforked
from pyjm._oneapi.libraries import dpctl


def finish_pending(queue: dpctl.SyclQueue) -> None:
    """Waits for what dpnp and PyTorch may still be doing to the memory of this queue's device."""
    require_unforked()
    _finish_dpnp(queue)
    torch = sys.modules.get("torch")
    # Another thread may be importing it, and then it has queued nothing yet.
    if torch is not None and hasattr(torch, "xpu") and torch.xpu.is_initialized():
        index = _xpu_indices(torch).get(_whole_device(queue).get_device_id())
        if index is not None:  # DLPack's `stream` argument orders nothing on a oneAPI device
            torch.xpu.current_stream(index).synchronize()


def _finish_dpnp(queue: dpctl.SyclQueue) -> None:
    """On every queue of the device: memory that dpnp takes by DLPack moves to the default one."""
    # dpctl has no public way to list the queues whose events it records.
    orders = dpctl.utils.SequentialOrderManager._map.get().copy()  # noqa: SLF001
    for other, order in orders.items():
        if order.num_submitted_events and _whole_device(other) == _whole_device(queue):
            for event in order.submitted_events:
                event.wait()


def _whole_device(queue: dpctl.SyclQueue) -> dpctl.SyclDevice:
    return queue.sycl_device.get_unpartitioned_parent_device()


@cache
def _xpu_indices(torch: ModuleType) -> dict[int, int]:
    """PyTorch's number for each of its devices, by SYCL's. Only a tensor's capsule has SYCL's."""
    indices = {}
    for index in range(torch.xpu.device_count()):
        capsule = torch.empty(0, device=f"xpu:{index}").__dlpack__()
        _, device_id = _dlpack.consume(capsule)["device"]
        indices[device_id] = index
    return indices

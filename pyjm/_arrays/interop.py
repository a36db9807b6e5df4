"""Taking arrays from NumPy, dpnp, PyTorch and whatever else speaks their protocols."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arrays.dlpack import view_of_dlpack
from pyjm._arrays.view import View, complex_refused, dense_strides, is_addressable, view_of_host


class HoldsView:
    """pyjm's own device arrays. `as_view` gives the view, as a property would be public."""

    _view: View


def is_array(value: object) -> bool:
    """Whether `locate` knows a way to its memory."""
    return isinstance(value, np.ndarray | HoldsView) or any(
        hasattr(value, protocol) for protocol in ("__sycl_usm_array_interface__", "__dlpack__")
    )


def is_dpnp_array(value: object) -> bool:
    """Imports nothing: whoever has such an array has imported dpnp."""
    dpnp = sys.modules.get("dpnp")
    return dpnp is not None and isinstance(value, dpnp.ndarray | dpnp.tensor.usm_ndarray)


def locate(array: object, name: str) -> NDArray[Any] | View:
    """The array's own memory, uncopied: as NumPy's if it is on the host, else as a `View`."""
    if type(array) is np.ndarray:
        return array
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array, whose mask would be lost. Pass its .filled().")
    if isinstance(array, np.ndarray):
        return np.asarray(array)
    if isinstance(array, HoldsView):
        return array._view
    if hasattr(array, "__sycl_usm_array_interface__"):
        return _view_of_usm(array)
    if hasattr(array, "__dlpack__"):
        view = view_of_dlpack(array, name)
        return view.on_host() if view.queue is None else view
    raise TypeError(
        f"{name} must be a NumPy, dpnp, PyTorch or pyjm array, not {type(array).__name__}. "
        "Convert it with numpy.asarray."
    )


def as_view(array: object, name: str = "the array") -> View:
    """For reading. A host array that is byte-swapped or misaligned is copied."""
    found = locate(array, name)
    if isinstance(found, View):
        return found
    if found.dtype.kind == "c":
        raise complex_refused(name, found.dtype)
    if found.dtype.hasobject or found.dtype.kind in "SUTmM" or found.dtype.names:
        raise TypeError(f"{name} has dtype {found.dtype}. Cast it to an integer or a real type.")
    if not is_addressable(found):
        distinct = found[(*(slice(None if stride else 1) for stride in found.strides), ...)]
        found = np.broadcast_to(distinct.astype(found.dtype.newbyteorder("=")), found.shape)
    return view_of_host(found)


def _view_of_usm(array: Any) -> View:
    from pyjm._oneapi.libraries import dpctl

    interface = array.__sycl_usm_array_interface__
    queue = interface["syclobj"]
    if not isinstance(queue, dpctl.SyclQueue):
        queue = dpctl.memory.as_usm_memory(array).sycl_queue
    dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
    # To dpctl's memory this flag means writable, and to dpnp read-only.
    pointer, flag = interface["data"]
    writable = array.flags.writable if hasattr(array, "flags") else flag
    return View(
        pointer + interface.get("offset", 0) * dtype.itemsize,
        shape,
        tuple(interface.get("strides") or dense_strides(shape)),
        dtype,
        array,
        queue,
        bool(writable),
    )

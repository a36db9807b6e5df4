"""pyjm.Array."""

import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyjm._arguments import integer
from pyjm._arrays import dlpack
from pyjm._arrays.comparable import ComparedByValue
from pyjm._arrays.copy import dense_copy, download
from pyjm._arrays.interop import HoldsView
from pyjm._arrays.numpy_operand import MatmulOperand
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._devices.discovery import name_of
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.pending import finish_pending
from pyjm._oneapi.libraries import dpctl
from pyjm._wording import digits, shown


class Array(HoldsView, ComparedByValue, MatmulOperand):
    """An array in device memory, from `pyjm.empty`, `pyjm.asarray` or an operation."""

    def __init__(self, view: View) -> None:
        if not isinstance(view, View):
            raise TypeError("make an Array with pyjm.empty or pyjm.asarray.")
        self._view = view

    @property
    def shape(self) -> Shape:
        return self._view.shape

    @property
    def ndim(self) -> int:
        return self._view.ndim

    @property
    def size(self) -> int:
        return self._view.size

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._view.dtype

    @property
    def strides(self) -> Shape:
        """In elements, like every stride in pyjm. NumPy's are in bytes."""
        return self._view.strides

    @property
    def sycl_queue(self) -> dpctl.SyclQueue:
        return self._view.queue

    @property
    def T(self) -> "Array":
        return Array(self._view.transposed(range(self.ndim)[::-1]))

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no dimensions has no length.")
        return self.shape[0]

    def __getitem__(self, key: object) -> "Array":
        """A view, by integers, slices, None and `...`."""
        keys = list(key) if isinstance(key, tuple) else [key]
        ellipses = [place for place, item in enumerate(keys) if item is ...]
        indexed = sum(item is not None and item is not ... for item in keys)
        if len(ellipses) > 1 or indexed > self.ndim:
            raise IndexError(f"{shown(key)} has too many indices for shape {self.shape}.")
        place = ellipses[0] if ellipses else len(keys)
        keys[place : place + 1] = [slice(None)] * (self.ndim - indexed)

        axes = zip(self.shape, self.strides, strict=True)
        shape, strides, offset = [], [], 0
        for item in keys:
            length, stride = (1, 0) if item is None else next(axes)
            if item is None or isinstance(item, slice):
                taken = range(length)[item or slice(None)]
                shape.append(len(taken))
                strides.append(stride * taken.step if len(taken) > 1 else stride)
                offset += taken.start * stride if taken else 0
            elif -length <= (position := integer("an index that is no slice", item)) < length:
                offset += position % length * stride
            else:
                raise IndexError(f"index {digits(position)} is outside an axis of {length}.")
        return Array(self._view.as_strided(shape, strides, offset))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a pyjm.Array is in device memory, so NumPy needs a copy of it.")
        return np.asarray(download(self._view), dtype)

    @property
    def __sycl_usm_array_interface__(self) -> dict[str, Any]:
        if self.dtype.name == "bfloat16":
            raise AttributeError("the USM array interface has no bfloat16. Use DLPack.")
        start = _exported(self._view).byte_range().start
        return {
            "version": 1,
            "data": (start, not self._view.writable),  # dpnp reads this flag as "read-only"
            "offset": (self._view.pointer - start) // self.dtype.itemsize,
            "shape": self.shape,
            "strides": self.strides,
            "typestr": f"|{self.dtype.str[1:]}",
            "syclobj": self.sycl_queue,
        }

    @property
    def __usm_ndarray__(self) -> Any:
        """`dpnp.asarray` copies what comes by the USM interface, but not what comes this way."""
        tensors, buffer = sys.modules.get("dpnp.tensor"), self._view.owner
        if tensors is None or not isinstance(buffer, DeviceBuffer) or self.dtype.name == "bfloat16":
            raise AttributeError("__usm_ndarray__")
        offset = (self._view.pointer - buffer.pointer) // self.dtype.itemsize
        return tensors.usm_ndarray(
            self.shape, self.dtype, strides=self.strides, buffer=buffer.export(), offset=offset
        )

    def __dlpack_device__(self) -> tuple[int, int]:
        return dlpack.dlpack_device(self._view)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Shares the device memory. A consumer that asks for the CPU gets a copy."""
        finish_pending(self.sycl_queue)
        view = self._view
        if dl_device is not None and dlpack.is_host_device(dl_device) and copy is not False:
            view = view_of_host(download(view))
        elif dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a pyjm.Array is exported on its device, or as a copy on the CPU.")
        elif copy:
            view = dense_copy(view)
        return dlpack.to_dlpack(
            _exported(view), versioned=max_version is not None and max_version[0] >= 1
        )

    def __repr__(self) -> str:
        device = name_of(self.sycl_queue.sycl_device)
        return f"<pyjm.Array {self.dtype} {self.shape}, strides {self.strides}, on {device}>"


def _exported(view: View) -> View:
    if isinstance(view.owner, DeviceBuffer):
        view.owner.export()
    return view

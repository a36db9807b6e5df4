"""Repeating a call of `matmul` on other NumPy arrays with the same shapes, strides and types.

Checking the arguments and planning the launch take longer than a small product does. Neither
depends on the arrays' values or addresses, so their outcome is kept.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyjm._arrays.packed import Packed, storage_view
from pyjm._arrays.view import Shape
from pyjm._devices.target import Target, resolve_target
from pyjm._matmul.vector.prepared import VectorLaunch

_MOST_KEPT = 256
_SETTINGS = (str, type, Target)  # immutable, and equal only if they mean the same


class _Call(NamedTuple):
    launch: VectorLaunch
    shape: Shape  # of the result
    dtype: np.dtype[Any]


_calls: dict[Hashable, _Call] = {}


class RepeatableCall:
    """`arrays` are a, b, scales, bias and mask, and `settings` the call's other arguments."""

    def __init__(self, arrays: tuple[object, ...], settings: tuple[object, ...]) -> None:
        self._addresses: list[int] = []
        self._key = self._describe(arrays, settings)

    def repeat(self) -> NDArray[Any] | None:
        """The result, if a like call has been remembered."""
        if (call := _calls.get(self._key)) is None:
            return None
        resolve_target(call.launch.target, {})  # it refuses a forked process
        out = np.empty(call.shape, call.dtype)
        a, b, scales, bias, mask = self._addresses
        return out if call.launch.run(a, b, scales, bias, mask, out.ctypes.data) else None

    def remember(self, launch: VectorLaunch, shape: Shape, dtype: np.dtype[Any]) -> None:
        if self._key is None or launch.tables:  # a table can be large
            return
        if len(_calls) >= _MOST_KEPT:
            _calls.clear()
        _calls[self._key] = _Call(launch, shape, dtype)

    def _describe(self, arrays: tuple[object, ...], settings: tuple[object, ...]) -> Hashable:
        """All that the checks and the plan depend on, or None for any but the plainest call."""
        key: list[Hashable] = []
        for array in arrays:
            if array is None:
                key.append(None)
                self._addresses.append(0)
            elif type(array) is np.ndarray and array.flags.aligned and array.dtype.isnative:
                key.append((array.dtype, array.shape, array.strides))
                self._addresses.append(array.ctypes.data)
            elif type(array) is Packed and (view := storage_view(array)).queue is None:
                key.append((view.dtype, view.shape, view.strides, array.shape))
                self._addresses.append(view.pointer)
            else:
                return None
        for value in settings:
            if value is None:
                key.append(None)
            elif type(value) in _SETTINGS or isinstance(value, np.dtype):
                key.append((type(value), value))
            elif type(value) is int:
                key.append(value)
            elif isinstance(value, float) and value == value:
                key.append(value.hex())  # it tells 0.0 from -0.0
            else:
                return None
        return tuple(key)

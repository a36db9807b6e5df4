"""Where an operation's result goes: into `out=`, or into a new array.

A new array is of the kind that `like=` names. Without that, it is where the inputs are.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pyjm._arrays.array import Array
from pyjm._arrays.copy import copy
from pyjm._arrays.interop import as_view, locate
from pyjm._arrays.like import empty_like, is_device_accessible, move_dense
from pyjm._arrays.pytorch import notify_autograd
from pyjm._arrays.transfer import allocate, allocate_scratch, download_span
from pyjm._arrays.view import Shape, View, is_addressable, view_of_host
from pyjm._devices.pending import finish_pending
from pyjm._devices.target import Target, resolve_target, shares_host_memory


class Output:
    """An operation calls `open`, has its kernel write the view, and returns what `close` gives."""

    def __init__(self, out: object, like: object = None) -> None:
        if out is not None and like is not None:
            raise TypeError("out and like both say where the result goes. Pass only one of them.")
        self._out, self._like = out, like
        self._memory = None if out is None else locate(out, "out")
        self.dtype = None if self._memory is None else self._memory.dtype.newbyteorder("=")

    def open(
        self,
        shape: Shape,
        dtype: np.dtype[Any],
        inputs: dict[str, View],
        target: Target | None,
        may_replace: View | None = None,
    ) -> tuple[View, Target]:
        """The view for the kernel to write, and the call's target.

        The kernel can cope with writing exactly over `may_replace`, but with no other overlap.
        """
        out = view_of_host(self._memory) if isinstance(self._memory, np.ndarray) else self._memory
        queues = {name: view.queue for name, view in inputs.items()}
        self._stays_on_device = any(queue is not None for queue in queues.values())
        self._target = resolve_target(target, queues | {"out": None if out is None else out.queue})
        self._writes_out_directly = False
        if out is not None:
            self._require_fit(out, shape, dtype)
            notify_autograd(self._out)
            if self._is_device_accessible() and not _overlaps(out, inputs.values(), may_replace):
                self._view, self._writes_out_directly = out, True
            else:
                self._view = allocate_scratch(shape, dtype, self._target)
        elif self._like is not None:
            self._open_like(shape, dtype)
        elif self._stays_on_device:
            self._view = allocate(shape, dtype, self._target.queue)
        else:
            self._view = allocate_scratch(shape, dtype, self._target)
        return self._view, self._target

    def _open_like(self, shape: Shape, dtype: np.dtype[Any]) -> None:
        self._out = empty_like(self._like, shape, dtype)
        self._memory = new = as_view(self._out, "like")
        if new.queue is not None:  # PyTorch hands out memory that its queued work still uses
            finish_pending(new.queue)
        self._writes_out_directly = is_device_accessible(new, self._target)
        self._view = (
            new if self._writes_out_directly else allocate_scratch(shape, dtype, self._target)
        )

    def _is_device_accessible(self) -> bool:
        if isinstance(self._memory, np.ndarray):
            return shares_host_memory(self._target) and is_addressable(self._memory)
        return True

    def _require_fit(self, out: View, shape: Shape, dtype: np.dtype[Any]) -> None:
        if out.shape != shape:
            raise ValueError(f"out has shape {out.shape}, but must have the result's, {shape}.")
        if self.dtype != dtype:
            raise TypeError(f"out has dtype {out.dtype}, but must have the result's, {dtype}.")
        if not out.writable:
            raise ValueError("out is read-only. Pass a writable array, such as a copy of it.")
        if out.may_overlap_itself():
            raise ValueError(
                f"out has strides {out.strides}, so its elements overlap. Pass a copy of it."
            )

    def close(self) -> Any:
        view, memory = self._view, self._memory
        if memory is None:
            if self._stays_on_device:
                return Array(view)
            return view.owner if view.queue is None else download_span(view)
        if self._writes_out_directly:
            return self._out
        if not isinstance(memory, View):
            memory[...] = download_span(view)
        elif self._like is None:
            copy(memory, view, self._target)
        else:
            move_dense(memory, view)
        return self._out


def _overlaps(out: View, inputs: Iterable[View], may_replace: View | None) -> bool:
    def is_replaced(view: View) -> bool:
        placement = (view.pointer, view.shape, view.strides)
        return view is may_replace and placement == (out.pointer, out.shape, out.strides)

    return any(out.may_overlap(view) and not is_replaced(view) for view in inputs)

"""Where an operation's result goes: into `out=`, or into a new array where its inputs are."""

from typing import Any

import numpy as np

from pyjm._arrays.array import Array
from pyjm._arrays.copy import copy
from pyjm._arrays.interop import locate
from pyjm._arrays.pytorch import notify_autograd
from pyjm._arrays.transfer import allocate, allocate_scratch, download_span
from pyjm._arrays.view import Shape, View, is_addressable, view_of_host
from pyjm._devices.target import Target, resolve_target, shares_host_memory


class Output:
    def __init__(self, out: object) -> None:
        self._given = out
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
        memory = self._memory
        given = memory if memory is None or isinstance(memory, View) else view_of_host(memory)
        queues = {name: view.queue for name, view in inputs.items()}
        self._target = target = resolve_target(target, queues | {"out": given and given.queue})
        self._stays_on_device = any(queue is not None for queue in queues.values())
        if given is not None:
            self._require_fit(given, shape, dtype)
            notify_autograd(self._given)
            reachable = isinstance(memory, View) or (
                shares_host_memory(target) and memory is not None and is_addressable(memory)
            )
            others = [v for v in inputs.values() if v is not may_replace or v[:3] != given[:3]]
            if reachable and not any(given.may_overlap(view) for view in others):
                self._view, self._is_final = given, True
                return given, target
        self._is_final = False
        if given is None and self._stays_on_device:
            self._view = allocate(shape, dtype, target.queue)
        else:
            self._view = allocate_scratch(shape, dtype, target)
        return self._view, target

    def _require_fit(self, given: View, shape: Shape, dtype: np.dtype[Any]) -> None:
        if given.shape != shape:
            raise ValueError(f"out has shape {given.shape}, but must have the result's, {shape}.")
        if self.dtype != dtype:
            raise TypeError(f"out has dtype {given.dtype}, but must have the result's, {dtype}.")
        if not given.writable:
            raise ValueError("out is read-only. Pass a writable array, such as a copy of it.")
        if given.may_overlap_itself():
            raise ValueError(
                f"out has strides {given.strides}, so its elements overlap. Pass a copy of it."
            )

    def close(self) -> Any:
        view, memory = self._view, self._memory
        if memory is None:
            if self._stays_on_device:
                return Array(view)
            return view.owner if view.queue is None else download_span(view)
        if not self._is_final:
            if isinstance(memory, View):
                copy(memory, view, self._target)
            else:
                memory[...] = download_span(view)
        return self._given

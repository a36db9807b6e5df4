"""What a user's own test launches and expects, learnt with a device that only records.

The test's own code may crash or hang, so it is called in a child process: this module's `main`.
"""

import os
import pickle
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from pyjm._arguments import integers
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target
from pyjm._hardware.elements import dtype_of
from pyjm._testing.arguments import DriverArgument
from pyjm._testing.buffer import Buffer, memory_of
from pyjm._testing.cases import Case
from pyjm._testing.compare import comparison_observer
from pyjm._testing.device import Device, Range
from pyjm._testing.kernels import KernelSource

from ..oracle.elements import Array
from ..plugin.catalogue import Catalogue
from ..plugin.modules import modules_to_run
from ..plugin.plan import Settings
from .launches import Comparison, Launch

_SECONDS_TO_START = 30
_MOST_SECONDS = 120
_MOST_ELEMENTS = 1 << 20  # of a buffer that a source file can reasonably hold


def rehearse(settings: Settings, case: Case, device: str, number: int) -> Launch | None:
    """The test's launch of that number, counted from 1, or its last. None if it made none."""
    with tempfile.TemporaryDirectory(prefix="pyjm-", ignore_cleanup_errors=True) as folder:
        result = Path(folder, "launch")
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=pickle.dumps((settings, case.id, device, number, result)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS_TO_START + min(settings.case_timeout, _MOST_SECONDS),
                check=False,
            )
        return pickle.loads(result.read_bytes()) if result.exists() else None


@dataclass
class _HostMemory:
    """It stands in for a buffer's device memory, and remembers the arrays that it was read into."""

    pointer: int  # only a name
    contents: Array
    reads: list[tuple[Array, int]] = field(default_factory=list)  # each with its first index
    was_launched_on: bool = False

    @property
    def nbytes(self) -> int:
        return self.contents.nbytes

    def write(self, values: Array, offset: int = 0) -> None:
        first, values = (
            offset // self.contents.itemsize,
            values.reshape(-1).view(self.contents.dtype),
        )
        self.contents[first : first + values.size] = values

    def read(self, values: Array, offset: int) -> None:
        first = offset // values.itemsize
        values[...] = self.contents[first : first + values.size]
        self.reads.append((values, first))

    def indices_of(self, view: Array) -> Array | None:
        """Where in the buffer each element came from, if `view` is a part of what was read."""
        for values, first in self.reads:
            if view.dtype == values.dtype and np.may_share_memory(view, values):
                places = np.tensordot(view.strides, np.indices(view.shape), 1)
                bytes_in = view.ctypes.data - values.ctypes.data + places
                return np.asarray(first + bytes_in // values.itemsize)
        return None


class _RecordingDevice(Device):
    def __init__(self, case: Case, settings: Settings, device: str, number: int, result: Path):
        super().__init__(case, cast(Target, None), settings.seed, lambda *launch: None)
        self._settings, self._device, self._wanted, self._result = settings, device, number, result
        self._memories: list[_HostMemory] = []
        self._launch = self._record_launch
        self._launches = 0
        self._arguments: Sequence[object] = ()
        self._last: Launch | None = None

    @cached_property
    def target(self) -> Target:
        return Target(self._device, self._settings.arch, self._settings.backend)

    def _allocate(self, shape: int | Sequence[int], dtype: object) -> Buffer:
        shape = integers("shape", shape)
        dtype = dtype if isinstance(dtype, np.dtype) else dtype_of(dtype)
        if prod(shape) > _MOST_ELEMENTS:
            raise MemoryError
        self._memories.append(_HostMemory(len(self._memories), np.zeros(prod(shape), dtype)))
        return Buffer(cast(DeviceBuffer, self._memories[-1]), shape, dtype)

    def _require_local_memory(self, arguments: Sequence[object]) -> None:
        """How much there is depends on a device, which this is not."""

    def run(self, kernel: KernelSource, *arguments: object, **ranges: Any) -> None:
        if self._launches == self._wanted:
            os._exit(0)
        self._arguments = arguments
        super().run(kernel, *arguments, **ranges)

    def _record_launch(
        self, kernel: KernelSource, whole: Range, local: Range, _: list[DriverArgument]
    ) -> None:
        self._launches += 1
        copies: dict[int, Array] = {}  # one buffer may be two arguments
        arguments = list(self._arguments)
        follows_another = False
        for place, argument in enumerate(arguments):
            if isinstance(argument, Buffer):
                memory = self._memories[memory_of(argument).pointer]
                follows_another |= memory.was_launched_on and memory.pointer not in copies
                arguments[place] = copies.setdefault(memory.pointer, memory.contents.copy())
                memory.was_launched_on = True
        for memory in self._memories:
            memory.reads.clear()  # what was read before is no result of this launch
        self._last = Launch(kernel, whole, local, arguments, self._launches, follows_another)
        self._save()

    def record_comparison(
        self, actual: ArrayLike, expected: ArrayLike, tolerance: ArrayLike, signed_zero: bool
    ) -> None:
        if self._last is None:
            return
        view = np.atleast_1d(actual)
        for place, argument in enumerate(self._arguments):
            if isinstance(argument, Buffer):
                indices = self._memories[memory_of(argument).pointer].indices_of(view)
                if indices is not None:
                    wanted, allowed = (
                        np.broadcast_to(it, view.shape) for it in (expected, tolerance)
                    )
                    self._last.comparisons.append(
                        Comparison(place, indices, wanted, allowed, signed_zero)
                    )
                    break
        self._save()

    def _save(self) -> None:
        """At once, because the test may be about to end this process."""
        draft = self._result.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(self._last))
        draft.replace(self._result)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    settings, case_id, device_id, number, result = pickle.load(sys.stdin.buffer)
    catalogue = Catalogue(modules_to_run(settings.files), settings.arch, settings.level)
    case = next(case for case in catalogue.cases if case.id == case_id)
    device = _RecordingDevice(case, settings, device_id, number, result)
    comparison_observer.set(device.record_comparison)
    catalogue.test_by_case_id[case_id].call(device)


if __name__ == "__main__":
    main()

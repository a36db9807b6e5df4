"""What a test function gets as its argument `device`."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from pyjm._arguments import integers
from pyjm._devices.discovery import hardware_of
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import dtype_of
from pyjm._hardware.profiles import Combination
from pyjm._kernel.arguments import LocalMemory, require_local_memory
from pyjm._testing.arguments import DriverArgument, driver_arguments
from pyjm._testing.buffer import Buffer, memory_of
from pyjm._testing.cases import Case
from pyjm._testing.failures import Unsupported
from pyjm._testing.kernels import KernelSource
from pyjm._wording import digits, shown

Range = tuple[int, ...]
# The plugin's: it builds the kernel, launches it over a global and a local range, and waits.
Launcher = Callable[[KernelSource, Range, Range, list[DriverArgument]], None]
TableRow = tuple[tuple[str, str, str, str], range, range, range]  # A, B, C and D; M, N and K

_SMALL_BYTES = 1 << 20  # asking the device for its limit costs more than allocating this
_POISON_BYTE = 0x7B  # repeated, it is a huge number in every type but the 8-bit ones


class Device:
    """The device under test, as one case sees it. The plugin makes these."""

    __module__ = "pyjm.testing"

    def __init__(self, case: Case, target: Target, seed: int, launch: Launcher) -> None:
        self._case = case
        self._target = target
        self._seed = seed
        self._launch = launch

    def __repr__(self) -> str:
        return f"<Device for {self._case.id} on {self._target!r}>"

    @property
    def case(self) -> Case:
        return self._case

    @property
    def target(self) -> Target:
        return self._target

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the run's seed and the case's ID, so that a failure can be reproduced."""
        return generator_for(self._case, self._seed)

    def empty(self, shape: int | Sequence[int], dtype: object) -> Buffer:
        """Memory with no useful contents. Raises Unsupported if the device allows none so large."""
        buffer = self._allocate(shape, dtype)
        # Small buffers are reused, and must not hold an earlier case's right answer.
        if (memory := memory_of(buffer)).nbytes <= _SMALL_BYTES:
            memory.write(np.full(memory.nbytes, _POISON_BYTE, np.uint8))
        return buffer

    def _allocate(self, shape: int | Sequence[int], dtype: object) -> Buffer:
        shape = integers("shape", shape)
        dtype = dtype if isinstance(dtype, np.dtype) else dtype_of(dtype)
        if min(shape, default=0) < 0:
            raise ValueError(f"shape {shown(shape)} has a negative length.")
        if dtype.hasobject or dtype.subdtype or not dtype.itemsize:
            raise TypeError(f"a device cannot hold the dtype {dtype}. Use a numeric one.")
        nbytes = prod(shape) * dtype.itemsize
        if nbytes > _SMALL_BYTES and nbytes > (limit := self._target.device.max_mem_alloc_size):
            raise Unsupported(
                f"the case needs {digits(nbytes)} bytes at once; the device allows {limit}"
            )
        return Buffer(DeviceBuffer(self._target.queue, nbytes), shape, dtype)

    def upload(self, values: ArrayLike) -> Buffer:
        """A dense, row-major copy of `values` in device memory."""
        values = np.asarray(values)
        buffer = self._allocate(values.shape, values.dtype)
        buffer.write(values)
        return buffer

    def run(
        self,
        kernel: KernelSource,
        *arguments: object,
        global_range: int | Sequence[int] | None = None,
        local_range: int | Sequence[int] | None = None,
    ) -> None:
        """Builds the kernel, launches it and waits. By default it runs as one sub-group.

        The case fails unless there is proof that every work-item reached the kernel's end.
        """
        __tracebackhide__ = True
        if not isinstance(kernel, KernelSource):
            raise TypeError(f"kernel must be a KernelSource, not {shown(kernel)}.")
        local: Range = (kernel.sub_group_size,)
        local = local if local_range is None else integers("local_range", local_range)
        whole = local if global_range is None else integers("global_range", global_range)
        _require_nd_range(kernel, whole, local)
        self._require_local_memory(arguments)
        self._launch(kernel, whole, local, driver_arguments(kernel, arguments))

    def _require_local_memory(self, arguments: Sequence[object]) -> None:
        if local_memory := [each for each in arguments if isinstance(each, LocalMemory)]:
            require_local_memory(local_memory, self._target.device)

    @property
    def own_arch(self) -> str | None:
        """The profile of the device's own matrix hardware, if it has any."""
        profile = hardware_of(self._target.device).profile
        return None if profile is None else profile.name

    @property
    def reported_combinations(self) -> list[TableRow]:
        """What the device answers to the query `matrix_combinations`."""
        return _table(hardware_of(self._target.device).combinations)

    @property
    def profile_combinations(self) -> list[TableRow]:
        """The combinations that pyjm lists for the run's profile."""
        return _table(profile_of(self._target).combinations)


def generator_for(case: Case, seed: int) -> np.random.Generator:
    digest = hashlib.sha256(case.id.encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:8])])


def _table(rows: Iterable[Combination]) -> list[TableRow]:
    return [((row.a, row.b, row.c, row.d), row.m.sizes, row.n.sizes, row.k.sizes) for row in rows]


def _require_nd_range(kernel: KernelSource, whole: Range, local: Range) -> None:
    ranges = f"global_range {shown(whole)} and local_range {shown(local)}"
    if not len(whole) == len(local) == kernel.dimensions:
        raise ValueError(f"{ranges} must each have the kernel's {kernel.dimensions} dimension(s).")
    if min(*whole, *local) < 1 or any(size % part for size, part in zip(whole, local, strict=True)):
        raise ValueError(f"{ranges} must be positive, and the second must divide the first.")
    if prod(whole) >= 2**31:
        raise ValueError(f"{ranges} make 2^31 work-items or more. Launch fewer.")

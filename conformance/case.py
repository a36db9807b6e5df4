"""What a case is, and what it may ask of the runner."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from pyjm._devices.loading import LocalMemory
from pyjm._devices.target import Target
from pyjm._hardware.operation import Operation
from pyjm._oneapi.libraries import dpctl

Argument = int | bytes | LocalMemory  # a pointer, the bytes of a value, or local memory


@dataclass(frozen=True)
class KernelSource:
    """One entry point. Kernels with the same includes and sub-group size can share a build."""

    name: str
    definition: str  # `PYJM_KERNEL(1) name(...) { ... }`, as `entry_point` writes it
    includes: tuple[str, ...]  # as written between angle brackets
    sub_group_size: int
    operations: tuple[Operation, ...] = ()  # every matrix call in it, the one under test first


class Kernel(Protocol):
    def launch(
        self,
        queue: dpctl.SyclQueue,
        global_range: Sequence[int],
        local_range: Sequence[int],
        arguments: Sequence[Argument],
    ) -> None:
        """Waits for the kernel, and raises unless there is proof that it ran."""


class Context(Protocol):
    """What the runner gives a case."""

    target: Target

    @property
    def rng(self) -> np.random.Generator:
        """Seeded by the run's seed and the case's ID."""

    @property
    def kernel(self) -> Kernel:
        """The case's kernel, built on first use. A case that never launches it fails."""


class Mismatch(AssertionError):
    """A wrong result. `cell_map` has a character for each cell: `.` if right, `X` if wrong."""

    def __init__(self, message: str, cell_map: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.cell_map = cell_map


class Unsupported(Exception):
    """The device lacks something that the case needs. This is never a pass."""


class KnownFault(Mismatch):
    """A wrong result with a known cause in a driver that is not the one being qualified."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


class OtherReading(Mismatch):
    """A result that is wrong by our reading of an ambiguity, and may be right by another."""


@contextmanager
def by_our_reading() -> Iterator[None]:
    """For the check that rests on the case's interpretation, which excuses nothing else.

    Put it last, after the checks of all that every reading agrees on.
    """
    try:
        yield
    except Mismatch as mismatch:
        raise OtherReading(str(mismatch), mismatch.cell_map) from None


@dataclass(frozen=True)
class Case:
    id: str  # stable, with dots between its parts; the first part is its module
    rule: str  # a key of `conformance.citations.RULES`
    cell: tuple[str, str]  # its row and column in the coverage matrix
    run: Callable[[Context], None] = field(compare=False)
    kernel: KernelSource | None = None
    interpretation: str | None = None  # the ambiguity that its `by_our_reading` check rests on

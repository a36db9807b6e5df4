"""What a case is, and what it may ask of the runner."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from pyjm._restrictions.operation import Operation
from pyjm._runtime.program import DeviceKernel
from pyjm._runtime.target import Target


@dataclass(frozen=True)
class KernelSource:
    """One entry point. Kernels with the same includes and sub-group size can share a build."""

    name: str
    definition: str  # `PYJM_KERNEL(1) name(...) { ... }`
    includes: tuple[str, ...]  # as written between angle brackets
    sub_group_size: int
    operations: tuple[Operation, ...] = ()  # every matrix call in it, the one under test first


class Context(Protocol):
    """What the runner gives a case."""

    target: Target

    @property
    def rng(self) -> np.random.Generator:
        """Seeded by the run's seed and the case's ID."""

    @property
    def kernel(self) -> DeviceKernel:
        """The case's kernel, built on first use."""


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


@dataclass(frozen=True)
class Case:
    id: str  # stable, with dots between its parts; the first part is its module
    rule: str  # a key of `conformance.citations.RULES`
    cell: tuple[str, str]  # its row and column in the coverage matrix
    run: Callable[[Context], None] = field(compare=False)
    kernel: KernelSource | None = None
    interpretation: str | None = None  # the ambiguity it rests on; it then decides no verdict

"""The questions that every back end answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from pyjm._compiler.source import Source, kernel_source
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import Operation


class Backend(ABC):
    name: ClassVar[str]  # as `Target` and reports spell it
    # Whether its calls reach DPC++'s own functions, and through them the matrix hardware.
    uses_matrix_engine: ClassVar[bool]

    def source(
        self,
        body: str,
        *,
        arch: str,
        includes: Iterable[str] = (),
        sub_group_size: int = 0,
        checks: bool = False,
        unroll: bool = False,
        options: Iterable[str] = (),
    ) -> Source:
        """A translation unit in which <pyjm/matrix.hpp> means this back end."""
        return kernel_source(
            body,
            arch=arch,
            backend=self.name,
            includes=includes,
            sub_group_size=sub_group_size,
            checks=checks,
            unroll=unroll,
            options=options,
        )

    @abstractmethod
    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        """The known gaps of its compiler that these operations fall into, in their order."""

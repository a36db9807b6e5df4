"""The native back end forwards every call to DPC++, and needs matrix hardware."""

from collections.abc import Iterable

from pyjm._devices.backends.interface import Backend
from pyjm._hardware.gaps import Gap, find_gaps
from pyjm._hardware.operation import Operation


class NativeBackend(Backend):
    name = "native"
    uses_matrix_engine = True

    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        return find_gaps(arch, operations)

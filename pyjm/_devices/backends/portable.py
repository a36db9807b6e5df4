"""The portable back end is pyjm's own sub-group code, and runs on any device."""

from collections.abc import Iterable

from pyjm._devices.backends.interface import Backend
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import Operation


class PortableBackend(Backend):
    name = "portable"
    uses_matrix_engine = False

    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        return []

from collections.abc import Sequence

from dpctl import SyclDevice, SyclQueue

from pyjm._cxx_rules import _Combination

class LocalMemory:
    def __init__(self, bytes: int, /) -> None: ...
    @property
    def bytes(self) -> int: ...

class DeviceKernel:
    def launch(
        self,
        queue: SyclQueue,
        global_range: Sequence[int],
        local_range: Sequence[int],
        arguments: Sequence[int | bytes | LocalMemory],
        /,
    ) -> None: ...

class DeviceModule:
    @staticmethod
    def from_spirv(queue: SyclQueue, spirv: bytes, options: str, /) -> DeviceModule: ...
    @staticmethod
    def from_machine_code(queue: SyclQueue, code: bytes, /) -> DeviceModule: ...
    def machine_code(self) -> bytes: ...
    def kernel(self, name: str, /) -> DeviceKernel: ...

def architecture_names(device: SyclDevice, /) -> list[str]: ...
def matrix_combinations(device: SyclDevice, /) -> list[_Combination]: ...
def copy(
    queue: SyclQueue, dest: int, source: int, bytes: int, rows: int = 1, pitch: int = 0
) -> None: ...

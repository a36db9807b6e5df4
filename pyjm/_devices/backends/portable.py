"""The portable back end is pyjm's own sub-group code, and runs on any device."""

from collections.abc import Iterable

from pyjm._devices.backends.interface import Backend
from pyjm._devices.hardware import Hardware
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import Operation
from pyjm._hardware.profiles import Profile
from pyjm._rules.verdict import Verdict


class PortableBackend(Backend):
    name = "portable"
    uses_matrix_engine = False
    macros = ("PYJM_PORTABLE 1",)
    includes = ()
    large_register_options = ()

    def why_unavailable(self, hardware: Hardware, profile: Profile) -> str | None:
        return None

    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        return []

    def needs_fallback(self, verdict: Verdict) -> bool:
        return False

    def copies_between_lanes(self, profile: Profile) -> bool:
        return True

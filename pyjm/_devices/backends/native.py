"""The native back end forwards every call to DPC++, and needs matrix hardware."""

from collections.abc import Iterable

from pyjm._compiler.source import LARGE_REGISTERS
from pyjm._devices.backends.interface import Backend
from pyjm._devices.hardware import Hardware
from pyjm._hardware.gaps import Gap, find_gaps
from pyjm._hardware.operation import Operation
from pyjm._hardware.profiles import Profile
from pyjm._rules.verdict import Verdict

# The warnings about accesses for which Intel's compiler makes code that drops elements.
_RULES_THAT_LOSE_DATA = ("clipping", "single-row-alignment")


class NativeBackend(Backend):
    name = "native"
    uses_matrix_engine = True
    macros = ("PYJM_PORTABLE 0",)
    includes = ("bfloat16_library.hpp",)  # DPC++'s functions convert through its device library
    large_register_options = ("-Xs", LARGE_REGISTERS)

    def why_unavailable(self, hardware: Hardware, profile: Profile) -> str | None:
        own = hardware.profile
        if own is None:
            return f"it has no matrix hardware that pyjm knows ({hardware.architecture})"
        if not hardware.combinations:
            return f"it is a {own.name} but reports no matrix combinations, so update its driver"
        if own.combinations != profile.combinations:
            return f"it is a {own.name}, and the profile asked for is {profile.name}"
        return None

    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        return find_gaps(arch, operations)

    def needs_fallback(self, verdict: Verdict) -> bool:
        return any(warning.rule in _RULES_THAT_LOSE_DATA for warning in verdict.warnings)

    def copies_between_lanes(self, profile: Profile) -> bool:
        """DPC++ copies what each lane holds. That is known to go wrong only with block I/O."""
        return not profile.has_block_io

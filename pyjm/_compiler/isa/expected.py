"""The instructions that each operation must become."""

from collections.abc import Sequence

from pyjm._compiler.isa.code import KernelCode
from pyjm._hardware.gaps import basic
from pyjm._hardware.operation import MadOperation, Operation, TileOperation
from pyjm._hardware.profiles import Family, profile_named
from pyjm._hardware.vocabulary import Form, Kind, Layout, Memory, Use

_MESSAGES = {
    Kind.LOAD: "block_loads",
    Kind.STORE: "block_stores",
    Kind.PREFETCH: "block_prefetches",
}
_AMX_SIGNS = {"int8": "s", "uint8": "u"}


def is_block_message(operation: TileOperation) -> bool:
    """Whether an access that builds for PVC or a later GPU is a 2D block message there."""
    if operation.memory == Memory.LOCAL or operation.form == Form.FALLBACK:
        return False
    if operation.kind != Kind.STORE or operation.form == Form.CHECKED:
        return True
    if operation.layout == Layout.COL_MAJOR:
        return False
    if operation.sub_group_size == 32:
        return operation.rows == 1
    if operation.use == Use.B:
        return operation.layout == Layout.PACKED or operation.element == "tf32"
    return operation.element != "tf32" and operation.rows not in (3, 5, 6, 7)


def _mad_mnemonic(operation: MadOperation, family: Family) -> str:
    a, b, _, _ = operation.types
    if family != Family.AMX:
        return "dpas"
    return f"tdpb{_AMX_SIGNS[a]}{_AMX_SIGNS[b]}d" if a in _AMX_SIGNS else f"tdp{a}ps"


def wrong_instructions(
    code: KernelCode, operations: Sequence[Operation], arch: str, *, block_io: bool = True
) -> list[str]:
    """`operations` are all of the kernel's. `block_io` is off if the driver's flag forbids it."""
    profile = profile_named(arch)
    mads = [operation for operation in operations if isinstance(operation, MadOperation)]
    faults = [
        f"its mad became no {mnemonic} instruction"
        for mnemonic in sorted({_mad_mnemonic(mad, profile.family) for mad in mads})
        if not any(found.startswith(mnemonic) for found in code.mad_instructions)
    ]
    if not profile.has_block_io or not operations:
        return faults
    calls = [call for call in map(basic, operations) if isinstance(call, TileOperation)]
    for kind, field in _MESSAGES.items():
        wanted = {call for call in calls if call.kind == kind and is_block_message(call)}
        found = getattr(code.total, field)
        if block_io and found < len(wanted):
            faults.append(f"it has {found} 2D block {kind}s, not at least {len(wanted)}")
        # A newer compiler may make more accesses 2D. The fallback, though, must never be one.
        uses_fallback = any(
            isinstance(call, TileOperation) and (call.kind, call.form) == (kind, Form.FALLBACK)
            for call in operations
        )
        in_global_memory = any(call.kind == kind and call.memory == Memory.GLOBAL for call in calls)
        if found and (not block_io or (uses_fallback and not in_global_memory)):
            faults.append(f"it has {found} 2D block {kind}s, where there must be none")
    return faults

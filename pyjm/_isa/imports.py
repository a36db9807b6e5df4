"""The device library functions that a SPIR-V module calls but does not define."""

import struct

_MAGIC = struct.pack("<I", 0x07230203)
_HEADER_BYTES = 20
_OP_DECORATE = 71
_LINKAGE_ATTRIBUTES = 41
_IMPORT = 1


def unresolved_imports(module: bytes) -> list[str]:
    """ocloc turns these into calls to nothing, and may still report success."""
    if not module.startswith(_MAGIC) or len(module) % 4:
        raise ValueError("this is no SPIR-V module: it must be 32-bit words, from 0x07230203 on.")
    names, start = [], _HEADER_BYTES
    while start < len(module):
        opcode, words = struct.unpack_from("<HH", module, start)
        end = start + 4 * words
        if not start < end <= len(module):
            raise ValueError(f"the SPIR-V module is cut short or damaged at byte {start}.")
        if opcode == _OP_DECORATE and words > 4:
            operands = memoryview(module)[start:end].cast("I")
            if operands[2] == _LINKAGE_ATTRIBUTES and operands[-1] == _IMPORT:
                names.append(module[start + 12 : end].partition(b"\0")[0].decode(errors="replace"))
        start = end
    return [name for name in names if name.startswith("__devicelib_")]

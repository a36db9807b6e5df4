"""The little that pyjm reads from a SPIR-V module, or changes in one."""

import struct
from collections.abc import Iterator, Mapping

KERNEL_PREFIX = "__sycl_kernel_"

MAGIC = struct.pack("<I", 0x07230203)
_HEADER_WORDS = 5
_OP_ENTRY_POINT = 15
_OP_EXECUTION_MODE = 16
_OP_TYPE_INT = 21
_OP_TYPE_FLOAT = 22
_OP_SPEC_CONSTANT_TRUE = 48
_OP_SPEC_CONSTANT_FALSE = 49
_OP_SPEC_CONSTANT = 50
_OP_FUNCTION = 54
_OP_DECORATE = 71
_MODE_VEC_TYPE_HINT = 30
_MODE_SUB_GROUP_SIZE = 35
_HINT_FLOAT = 5
_SPEC_ID = 1
_LINKAGE_ATTRIBUTES = 41
_IMPORT = 1
_USER_SEMANTIC = 5635


def symbol_of(kernel: str) -> str:
    """A kernel's name in its module. A mangled name has the prefix inside it already."""
    return kernel if KERNEL_PREFIX in kernel else KERNEL_PREFIX + kernel


def require_whole(module: bytes) -> None:
    for _ in instructions(module):
        pass


def entry_points(module: bytes) -> list[str]:
    """The kernels' names, as the source has them if their linkage is C."""
    return list(_entry_ids(module))


def required_sub_group_size(module: bytes, name: str) -> int | None:
    wanted = [_entry_ids(module)[name], _MODE_SUB_GROUP_SIZE]
    modes = _declarations(module, _OP_EXECUTION_MODE)
    return next((mode[2] for mode in modes if mode[:2].tolist() == wanted), None)


def annotations(module: bytes, name: str) -> list[str]:
    """The texts that a kernel's properties attach to it."""
    wanted = [_entry_ids(module)[name], _USER_SEMANTIC]
    decorations = _declarations(module, _OP_DECORATE)
    return [string_in(words[2:]) for words in decorations if words[:2].tolist() == wanted]


def unresolved_imports(module: bytes) -> list[str]:
    """Device library functions that the module calls but does not define."""
    names = (
        string_in(decoration[2:])
        for decoration in _declarations(module, _OP_DECORATE)
        if len(decoration) > 3 and (decoration[1], decoration[-1]) == (_LINKAGE_ATTRIBUTES, _IMPORT)
    )
    return [name for name in names if name.startswith("__devicelib_")]


def specialisation_sizes(module: bytes) -> dict[int, int]:
    """The bytes of each specialisation constant, by the number that a driver is given for it."""
    numbers = _specialisation_numbers(module)
    widths = {
        words[0]: words[1] // 8
        for opcode in (_OP_TYPE_INT, _OP_TYPE_FLOAT)
        for words in _declarations(module, opcode)
    }
    sizes = dict.fromkeys(numbers.values(), 1)  # those that are left are bools
    for words in _declarations(module, _OP_SPEC_CONSTANT):
        if words[1] in numbers:
            sizes[numbers[words[1]]] = widths[words[0]]
    return sizes


def specialised(module: bytes, values: Mapping[int, bytes]) -> bytes:
    """With these as the defaults of its specialisation constants."""
    numbers = _specialisation_numbers(module)
    parts = [module[: 4 * _HEADER_WORDS]]
    for opcode, words in instructions(module):
        operands = words.tobytes()
        is_constant = _OP_SPEC_CONSTANT_TRUE <= opcode <= _OP_SPEC_CONSTANT
        value = values.get(numbers.get(words[1], -1)) if is_constant else None
        if value is not None and opcode == _OP_SPEC_CONSTANT:
            operands = (operands[:8] + value).ljust(len(operands), b"\0")
        elif value is not None:
            opcode = _OP_SPEC_CONSTANT_TRUE if any(value) else _OP_SPEC_CONSTANT_FALSE
        parts += [struct.pack("<HH", opcode, 1 + len(words)), operands]
    return b"".join(parts)


def with_vec_type_hint(module: bytes, lanes: int) -> bytes:
    """Marks every kernel as vectorised already, which SYCL's compiler has no attribute for.

    The CPU driver otherwise spends most of a build on a version for several work-items at once.
    """
    hints = b"".join(
        struct.pack(
            "<HH3I", _OP_EXECUTION_MODE, 4, entry, _MODE_VEC_TYPE_HINT, lanes << 16 | _HINT_FLOAT
        )
        for entry in _entry_ids(module).values()
    )
    position = end_of_entries = 4 * _HEADER_WORDS
    for opcode, operands in instructions(module):
        position += 4 + operands.nbytes
        if opcode == _OP_ENTRY_POINT:
            end_of_entries = position
    return module[:end_of_entries] + hints + module[end_of_entries:]


def _specialisation_numbers(module: bytes) -> dict[int, int]:
    decorations = _declarations(module, _OP_DECORATE)
    return {words[0]: words[2] for words in decorations if words[1] == _SPEC_ID}


def _entry_ids(module: bytes) -> dict[str, int]:
    return {
        string_in(entry[2:]).removeprefix(KERNEL_PREFIX): entry[1]
        for entry in _declarations(module, _OP_ENTRY_POINT)
        if len(entry) > 2
    }


def string_in(words: memoryview) -> str:
    return words.tobytes().partition(b"\0")[0].decode(errors="replace")


def _declarations(module: bytes, wanted: int) -> Iterator[memoryview]:
    """The operands of each such instruction before the first function."""
    for opcode, operands in instructions(module):
        if opcode == _OP_FUNCTION:
            return
        if opcode == wanted:
            yield operands


def instructions(module: bytes) -> Iterator[tuple[int, memoryview]]:
    if not module.startswith(MAGIC) or len(module) % 4:
        raise ValueError("this is no SPIR-V module: it must be 32-bit words, from 0x07230203 on.")
    words, start = memoryview(module).cast("I"), _HEADER_WORDS
    while start < len(words):
        length, opcode = divmod(words[start], 1 << 16)
        if not start < start + length <= len(words):
            raise ValueError(f"the SPIR-V module is cut short or damaged at byte {4 * start}.")
        yield opcode, words[start + 1 : start + length]
        start += length

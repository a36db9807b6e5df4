"""The little that pyjm reads from a SPIR-V module."""

from collections.abc import Iterator

KERNEL_PREFIX = "__sycl_kernel_"
_HEADER_WORDS = 5
_OP_ENTRY_POINT = 15
_OP_EXECUTION_MODE = 16
_OP_FUNCTION = 54
_MODE_SUB_GROUP_SIZE = 35


def entry_points(module: bytes) -> Iterator[str]:
    """The kernels' names, as the source has them if their linkage is C."""
    return iter(_entry_ids(module))


def required_sub_group_size(module: bytes, name: str) -> int | None:
    wanted = [_entry_ids(module)[name], _MODE_SUB_GROUP_SIZE]
    modes = _operands(module, _OP_EXECUTION_MODE)
    return next((mode[2] for mode in modes if mode[:2].tolist() == wanted), None)


def _entry_ids(module: bytes) -> dict[str, int]:
    return {
        entry[2:].tobytes().split(b"\0")[0].decode().removeprefix(KERNEL_PREFIX): entry[1]
        for entry in _operands(module, _OP_ENTRY_POINT)
    }


def _operands(module: bytes, wanted: int) -> Iterator[memoryview]:
    """Of each such instruction before the first function."""
    words = memoryview(module).cast("I")
    position = _HEADER_WORDS
    while position < len(words):
        length, opcode = divmod(words[position], 1 << 16)
        if opcode == _OP_FUNCTION or length == 0:
            return
        if opcode == wanted:
            yield words[position + 1 : position + length]
        position += length

"""The little that pyjm reads from a SPIR-V module."""

from collections.abc import Iterator

KERNEL_PREFIX = "__sycl_kernel_"
_HEADER_WORDS = 5
_OP_ENTRY_POINT = 15
_OP_FUNCTION = 54


def entry_points(module: bytes) -> Iterator[str]:
    """The kernels' names, as the source has them if their linkage is C."""
    words = memoryview(module).cast("I")
    position = _HEADER_WORDS
    while position < len(words):
        length, opcode = divmod(words[position], 1 << 16)
        if opcode == _OP_FUNCTION or length == 0:
            return
        if opcode == _OP_ENTRY_POINT:
            name = module[4 * (position + 3) : 4 * (position + length)].split(b"\0")[0]
            yield name.decode().removeprefix(KERNEL_PREFIX)
        position += length

"""Finding the calls of a function, and their constant arguments, in a program's device code."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from pyjm._compiler.spirv import MAGIC, instructions, string_in

Constant = int | str | None  # None for an argument that is computed at run time

_OP_NAME = 5
_OP_LINE = 8
_OP_CONSTANT = 43
_OP_CONSTANT_COMPOSITE = 44
_OP_SPEC_CONSTANT_OP = 52
_OP_FUNCTION = 54
_OP_FUNCTION_END = 56
_OP_FUNCTION_CALL = 57
_OP_VARIABLE = 59
_OP_NO_LINE = 317
_OP_CASTS = (70, 121, 124)  # InBoundsPtrAccessChain, PtrCastToGeneric and Bitcast


def calls_in_program(executable: bytes, pattern: str) -> Iterator[tuple[str, list[Constant]]]:
    """Each call of a function whose mangled name has the pattern: that name, and the arguments."""
    for start in re.finditer(re.escape(MAGIC), executable):
        rest = executable[start.start() :]
        with suppress(ValueError):  # the magic number may occur by chance
            yield from _calls(rest[: len(rest) // 4 * 4], pattern)


def _calls(module: bytes, pattern: str) -> Iterator[tuple[str, list[Constant]]]:
    """Other data may follow the module."""
    names: dict[int, str] = {}
    values: dict[int, Constant] = {}
    previous = 0
    for opcode, words in instructions(module):
        if previous == _OP_FUNCTION_END and opcode not in (_OP_FUNCTION, _OP_LINE, _OP_NO_LINE):
            return
        previous = opcode
        match words.tolist():
            case [target, *_] if opcode == _OP_NAME:
                if re.search(pattern, name := string_in(words[1:])):
                    names[target] = name
            case [_, result, value, *_] if opcode == _OP_CONSTANT:
                values[result] = value
            case [_, result, *parts] if opcode == _OP_CONSTANT_COMPOSITE:
                values[result] = _text([values.get(part, 0) for part in parts])
            case [_, result, _, source, *_] if opcode in (_OP_VARIABLE, _OP_SPEC_CONSTANT_OP):
                values[result] = values.get(source)
            case [_, result, source, *_] if opcode in _OP_CASTS:
                values[result] = values.get(source)
            case [_, _, function, *arguments] if opcode == _OP_FUNCTION_CALL and function in names:
                yield names[function], [values.get(argument) for argument in arguments]


def _text(parts: list[Constant]) -> str | None:
    characters = [part for part in parts if isinstance(part, int) and part < 256]
    return os.fsdecode(bytes(characters)).rstrip("\0") if len(characters) == len(parts) else None

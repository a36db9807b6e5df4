"""A launch's arguments, held against the parameters that a case's kernel declares."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pyjm._arrays.scalars import scalar
from pyjm._hardware.elements import dtype_of
from pyjm._kernel.arguments import LocalMemory
from pyjm._oneapi.libraries import sycl
from pyjm._testing.buffer import Buffer, dtype_in, memory_of
from pyjm._testing.kernels import KernelSource
from pyjm._wording import counted, shown

DriverArgument = int | bytes | sycl.LocalMemory  # a pointer, the bytes of a value, or local memory

# The C++ types whose dtype is known from their name alone.
_NUMBER_TYPES = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "long long": "int64",
    "unsigned short": "uint16",
    "unsigned": "uint32",
    "unsigned int": "uint32",
    "unsigned long": "uint64",
    "unsigned long long": "uint64",
    "size_t": "uint64",
    "bool": "bool",
    "half": "fp16",
    "bfloat16": "bf16",
    "float": "fp32",
    "double": "fp64",
}
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def driver_arguments(kernel: KernelSource, arguments: Sequence[object]) -> list[DriverArgument]:
    parameters = declarations(kernel.parameters)
    if len(arguments) != len(parameters):
        raise TypeError(
            f"{kernel.name}({kernel.parameters}) takes {counted(len(parameters), 'argument')}, "
            f"but got {len(arguments)}."
        )
    return list(map(_driver_argument, parameters, arguments))


def _driver_argument(parameter: str, argument: object) -> DriverArgument:
    is_pointer, dtype = _type_of(parameter)
    if is_pointer:
        if not isinstance(argument, Buffer):
            raise _refusal(parameter, "a Buffer, as device.upload gives", shown(argument))
        if dtype is not None and dtype != dtype_in(argument):
            raise _refusal(parameter, f"a Buffer of {dtype}", f"one of {dtype_in(argument)}")
        return memory_of(argument).pointer
    if dtype is not None:
        return scalar(f"`{parameter}`:", argument, dtype).tobytes()
    if "accessor" in parameter.partition("<")[0]:
        raise TypeError(f"`{parameter}` cannot be passed. Use a pointer or a work_group_memory.")
    if isinstance(argument, LocalMemory):
        return sycl.LocalMemory(argument.nbytes)
    if "work_group_memory" in parameter:
        raise _refusal(parameter, "a pyjm.LocalMemory", shown(argument))
    if not isinstance(argument, np.generic):
        raise _refusal(parameter, "a NumPy scalar of exactly its type", shown(argument))
    return argument.tobytes()


def _refusal(parameter: str, wanted: str, given: str) -> TypeError:
    return TypeError(f"`{parameter}` needs {wanted}, not {given}.")


@lru_cache(maxsize=256)
def _type_of(parameter: str) -> tuple[bool, np.dtype[Any] | None]:
    """Whether it is a pointer, and the dtype of it or of what it points to, if that is known."""
    bare = re.sub(r"<.*>|\bconst\b|\w+::", " ", parameter, flags=re.DOTALL)
    pointee, star, _ = bare.partition("*")
    type_words = pointee.split() if star else bare.split()[:-1]
    name = _NUMBER_TYPES.get(" ".join(type_words))
    return bool(star), None if name is None else dtype_of(name)


@lru_cache(maxsize=256)
def declarations(parameters: str) -> list[str]:
    """Splits at the commas that are outside a template's arguments."""
    parts, depth = [""], 0
    for character in _COMMENT.sub(" ", parameters):
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [each.strip() for each in parts if each.strip()]

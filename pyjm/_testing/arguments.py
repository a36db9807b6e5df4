"""A launch's arguments, held against the parameters that a case's kernel declares."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pyjm._arrays.scalars import scalar
from pyjm._kernel.arguments import LocalMemory
from pyjm._oneapi.libraries import sycl
from pyjm._testing.buffer import Buffer, pointer_of
from pyjm._testing.kernels import KernelSource
from pyjm._wording import counted, shown

DriverArgument = int | bytes | sycl.LocalMemory  # a pointer, the bytes of a value, or local memory

# The parameter types for which a Python number will do.
_NUMBER_TYPES = {
    "int": "int32",
    "unsigned": "uint32",
    "unsigned int": "uint32",
    "long": "int64",
    "size_t": "uint64",
    "float": "float32",
    "double": "float64",
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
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
    if "*" in parameter:
        if isinstance(argument, Buffer):
            return pointer_of(argument)
        wanted = "a Buffer, as device.upload gives"
    elif (dtype := _number_type(parameter)) is not None:
        return scalar(f"`{parameter}`:", argument, dtype).tobytes()
    elif isinstance(argument, LocalMemory):
        return sycl.LocalMemory(argument.nbytes)
    elif isinstance(argument, np.generic):
        return argument.tobytes()
    else:
        wanted = "a NumPy scalar of exactly its type, or a pyjm.LocalMemory"
    raise TypeError(f"`{parameter}` needs {wanted}, not {shown(argument)}.")


@lru_cache(maxsize=256)
def _number_type(parameter: str) -> np.dtype[Any] | None:
    *type_words, _name = re.sub(r"\bconst\b|\bstd::", "", parameter).split()
    name = _NUMBER_TYPES.get(" ".join(type_words))
    return None if name is None else np.dtype(name)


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

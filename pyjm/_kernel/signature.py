"""What a compiled kernel takes, as <pyjm/checks/parameters.hpp> spells it in two kernels' names."""

import enum
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyjm._compiler.names import demangled
from pyjm._compiler.spirv import KERNEL_PREFIX
from pyjm._errors import CompileError
from pyjm._hardware.elements import dtype_of

PROBES = ("pyjm_detail_parameters<pyjm_detail_codes>", "pyjm_detail_name<pyjm_detail_named>")
_DTYPE_PREFIXES = (None, "bool", "int", "uint", "float", "bfloat")  # by C++ category


class Passing(enum.IntEnum):
    BY_VALUE = 0
    CONST_POINTER = 1
    POINTER = 2
    LOCAL = 3
    LOCAL_ACCESSOR = 4
    UNSUPPORTED = 5


@dataclass(frozen=True)
class Parameter:
    passing: Passing
    dtype: np.dtype[Any] | None  # None for a structure, or void
    nbytes: int


@dataclass(frozen=True)
class Signature:
    entry: str  # the kernel's name in SPIR-V
    dimensions: int
    parameters: tuple[Parameter, ...]


def read_signature(name: str, entries: Collection[str]) -> Signature:
    spelling = next(entry for entry in entries if "pyjm_detail_parameters" in entry)
    dimensions, *codes = map(int, re.findall(r"Lm(\d+)E", spelling))
    if dimensions == 0:
        raise CompileError(
            f"{name} is no nd_range kernel. Put PYJM_KERNEL(1) in place of its `void`, or "
            "SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::"
            "nd_range_kernel<1>)) before it."
        )
    return Signature(_entry_of(name, entries), dimensions, tuple(map(_parameter, codes)))


def _parameter(code: int) -> Parameter:
    """The lowest 4 bits are the passing, the next 4 the category, and the rest the bytes."""
    prefix, nbytes = _DTYPE_PREFIXES[code >> 4 & 0xF], code >> 8
    name = prefix if prefix in (None, "bool") else f"{prefix}{8 * nbytes}"
    return Parameter(Passing(code & 0xF), None if name is None else dtype_of(name), nbytes)


def _entry_of(name: str, entries: Collection[str]) -> str:
    kernels = [entry for entry in entries if "pyjm_detail_" not in entry]
    if len(kernels) == 1:
        return kernels[0]
    probe = demangled(next(entry for entry in entries if "pyjm_detail_name" in entry))
    for entry in kernels:
        declaration = demangled(entry).replace(KERNEL_PREFIX, "")
        # A demangler prints the parameters of some functions whose address is taken, not of all.
        if f"named<&({declaration})>" in probe or f"named<&{declaration.split('(')[0]}>" in probe:
            return entry
    raise CompileError(
        f"cannot tell which of the source's {len(kernels)} kernels is {name}. Call it from an "
        'extern "C" kernel, and name that one.'
    )

"""A call's arguments, checked against the kernel's signature before anything is copied."""

import math
import numbers
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._arguments import integer, integers
from pyjm._arrays.interop import locate
from pyjm._arrays.packed import Packed
from pyjm._arrays.scalars import scalar
from pyjm._arrays.view import View
from pyjm._kernel.signature import Parameter, Passing, Signature
from pyjm._oneapi.libraries import dpctl
from pyjm._wording import digits, shown


@dataclass(frozen=True)
class LocalMemory:
    """Bytes for each work-group: the argument for a `work_group_memory` or `local_accessor`."""

    nbytes: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "nbytes", integer("nbytes", self.nbytes))
        if self.nbytes < 1:
            raise ValueError(f"LocalMemory needs at least 1 byte, not {digits(self.nbytes)}.")


@dataclass(frozen=True)
class ArrayArgument:
    memory: NDArray[Any] | View  # on the host, or on a device
    is_output: bool
    is_bool: bool  # to the kernel
    name: str
    is_packed: bool


Argument = ArrayArgument | LocalMemory | bytes | None


def label(position: int) -> str:
    return f"argument {position + 1}"


def memory_or_value(value: object, name: str) -> object:
    """An array's memory, and anything else as it is."""
    if isinstance(value, Packed):
        value = value.storage
    is_array = hasattr(value, "__dlpack__") or hasattr(value, "__sycl_usm_array_interface__")
    return locate(value, name) if is_array else value


def bind(
    kernel: str, signature: Signature, values: Sequence[object], packed: Container[int] = ()
) -> list[Argument]:
    """One entry for each argument of the compiled kernel.

    `values` come from `memory_or_value`, and `packed` has the position of each `Packed`.
    """
    if len(values) != len(signature.parameters):
        raise TypeError(
            f"{kernel} takes {len(signature.parameters)} arguments after the two ranges "
            f"({', '.join(map(_described, signature.parameters))}), but got {len(values)}."
        )
    bound: list[Argument] = []
    for position, (parameter, value) in enumerate(zip(signature.parameters, values, strict=True)):
        name = f"{label(position)} of {kernel}"
        if parameter.passing == Passing.BY_VALUE:
            bound.append(_value(name, parameter, value))
        elif parameter.passing in (Passing.POINTER, Passing.CONST_POINTER):
            bound.append(_array(name, parameter, value, position in packed))
        elif parameter.passing in (Passing.LOCAL, Passing.LOCAL_ACCESSOR):
            bound += _local_memory(name, parameter, value)
        else:
            raise TypeError(
                f"{name} has a type that Python cannot supply. Declare it as a pointer, a number, "
                "a plain structure, a work_group_memory or a 1-D local_accessor."
            )
    return bound


def _described(parameter: Parameter) -> str:
    if parameter.passing in (Passing.LOCAL, Passing.LOCAL_ACCESSOR):
        return "local memory"
    if parameter.passing in (Passing.POINTER, Passing.CONST_POINTER):
        return "a pointer" if parameter.dtype is None else f"a pointer to {parameter.dtype}"
    if parameter.dtype is None:
        return f"a structure of {parameter.nbytes} bytes"
    return f"{'an' if parameter.dtype.kind == 'i' else 'a'} {parameter.dtype}"


def _mismatch(name: str, parameter: Parameter, value: object, fix: str) -> TypeError:
    got = f"an array of {value.dtype}" if isinstance(value, np.ndarray | View) else shown(value)
    return TypeError(f"{name} is {_described(parameter)}, but got {got}. {fix}")


def _value(name: str, parameter: Parameter, value: object) -> bytes:
    if parameter.dtype is None:
        if isinstance(value, np.generic | np.ndarray) and value.dtype.names:
            value = None if value.dtype.hasobject else _in_native_order(value)
        if not isinstance(value, bytes) or len(value) != parameter.nbytes:
            raise _mismatch(
                name, parameter, value, "Pass bytes or a NumPy structured scalar of that size."
            )
        return value
    if isinstance(value, View | LocalMemory) or (isinstance(value, np.ndarray) and value.ndim):
        raise _mismatch(name, parameter, value, "Pass a number.")
    if not isinstance(value, numbers.Real | np.generic | np.ndarray):
        raise _mismatch(name, parameter, value, "Pass a real number.")
    if parameter.dtype.kind in "biu" and isinstance(value, float | np.floating):
        raise _mismatch(name, parameter, value, "Pass a whole number, such as int() gives.")
    return scalar(f"{name}:", value, parameter.dtype).tobytes()


def _in_native_order(structure: np.generic | NDArray[Any]) -> bytes:
    native = structure.dtype.newbyteorder("=")
    return (structure if structure.dtype == native else np.asarray(structure, native)).tobytes()


def _array(name: str, parameter: Parameter, value: object, is_packed: bool) -> ArrayArgument | None:
    if value is None:
        return None
    if not isinstance(value, np.ndarray | View) or value.dtype.hasobject:
        raise _mismatch(name, parameter, value, "Pass an array, or None for a null pointer.")
    if parameter.dtype is not None and value.dtype != parameter.dtype:
        fix = f"Cast it with .astype({parameter.dtype.name!r}), or change the parameter."
        raise _mismatch(name, parameter, value, fix)
    # `isnative` overlooks the fields that are arrays.
    if value.dtype != value.dtype.newbyteorder("="):
        fix = (
            'A device reads its bytes in the wrong order: pass x.astype(x.dtype.newbyteorder("=")).'
        )
        raise _mismatch(name, parameter, value, fix)
    is_output = parameter.passing == Passing.POINTER
    if is_output and not (value.writable if isinstance(value, View) else value.flags.writeable):
        raise ValueError(
            f"{name} is a read-only array, and the kernel may write through its pointer. Declare "
            "the parameter as a pointer to const, or pass a copy."
        )
    return ArrayArgument(value, is_output, parameter.dtype == np.bool_, name, is_packed)


def _local_memory(name: str, parameter: Parameter, value: object) -> list[Argument]:
    if not isinstance(value, LocalMemory):
        raise _mismatch(name, parameter, value, "Pass pyjm.LocalMemory(nbytes).")
    if value.nbytes < parameter.nbytes:
        raise ValueError(
            f"{name} needs {parameter.nbytes} bytes of local memory, but got {value.nbytes}. Pass "
            f"pyjm.LocalMemory({parameter.nbytes}) or more."
        )
    if parameter.passing == Passing.LOCAL:
        return [value]
    # The compiler splits an accessor into its memory, two ranges and an offset.
    length = min(value.nbytes // parameter.nbytes, _cxx_rules.MAX_INDEX)
    return [value, *(np.uint64(field).tobytes() for field in (length, length, 0))]


def require_local_memory(arguments: Sequence[Argument], device: dpctl.SyclDevice) -> None:
    total = sum(one.nbytes for one in arguments if isinstance(one, LocalMemory))
    if total > device.local_mem_size:
        raise ValueError(
            f"the call asks for {digits(total)} bytes of local memory, and {device.name} has "
            f"{device.local_mem_size}. Ask for less."
        )


def nd_range(global_range: object, local_range: object) -> tuple[tuple[int, ...], tuple[int, ...]]:
    whole = integers("global_range", global_range)
    group = integers("local_range", local_range)
    if len(whole) != len(group) or not 1 <= len(whole) <= 3:
        raise ValueError(
            f"global_range has {len(whole)} dimensions and local_range has {len(group)}. Give "
            "both the same number, from 1 to 3."
        )
    limit = _cxx_rules.MAX_INDEX  # DPC++ assumes that IDs fit in an int
    for name, sizes, least in (("global_range", whole, 0), ("local_range", group, 1)):
        if min(sizes) < least or max(*sizes, math.prod(sizes)) > limit:
            raise ValueError(
                f"{name} is ({', '.join(map(digits, sizes))}). Each size must be at least {least}, "
                f"and their product at most {limit}."
            )
    if any(size % step for size, step in zip(whole, group, strict=True)):
        raise ValueError(
            f"global_range {whole} is not a multiple of local_range {group}. Both count "
            "work-items: multiply a number of work-groups by local_range."
        )
    return whole, group


def require_launchable(
    kernel: str, signature: Signature, group: tuple[int, ...], device: dpctl.SyclDevice
) -> None:
    if len(group) != signature.dimensions:
        raise ValueError(
            f"{kernel} is a {signature.dimensions}-D kernel, but the ranges are {len(group)}-D. "
            f"Give each {signature.dimensions} sizes."
        )
    if math.prod(group) > device.max_work_group_size:
        raise ValueError(
            f"local_range {group} has {math.prod(group)} work-items, and {device.name} allows "
            f"{device.max_work_group_size}. Use smaller work-groups."
        )

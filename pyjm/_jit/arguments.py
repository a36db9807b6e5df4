"""A launch's arguments: the types that a kernel is compiled for, and the values that it gets."""

import array as array_module
import math
from types import NoneType
from typing import Any, NamedTuple

import numpy as np

from pyjm import _cxx_rules
from pyjm._arguments import integers
from pyjm._arrays.interop import locate
from pyjm._arrays.packed import Packed, storage_view
from pyjm._arrays.view import View, is_addressable
from pyjm._jit.compiler.definition import Decorated
from pyjm._jit.compiler.kernel import ArgumentType, Constant, ScalarType
from pyjm._jit.compiler.scalars import STORAGE, is_integer, number_type
from pyjm._jit.compiler.values import ArrayType
from pyjm._jit.intrinsics import GRID_AXES
from pyjm._jit.tile_kind import Number
from pyjm._wording import digits, shown

_CONSTANTS = (NoneType, str, np.dtype, type, np.ufunc, Decorated)


class Argument(NamedTuple):
    type: ArgumentType
    value: Any  # an array as `locate` gives it, or as a Packed
    passed: tuple[object, ...]  # to the C++ kernel
    queue: Any = None  # of an array on a device


def describe(name: str, value: object) -> Argument:
    if number := number_type(value):
        if is_integer(number) and not -(2**63) <= int(value) < 2**63:  # type: ignore[call-overload]
            raise OverflowError(f"{name} is {shown(value)}, and a kernel's integers have 64 bits.")
        return Argument(ScalarType(number), value, (value,))
    if isinstance(value, _CONSTANTS):
        return Argument(Constant(value), value, ())
    if isinstance(value, Packed):
        if len(value.shape) != 2:
            raise ValueError(f"{name} is a Packed of shape {value.shape}. Pack a single matrix.")
        kind = ArrayType(value.dtype.type, 2, unit_axis=1, is_packed=True)
        storage = storage_view(value)
        return Argument(kind, value, (value, _axes(value.shape, storage.strides)), storage.queue)
    if not (hasattr(value, "__dlpack__") or hasattr(value, "__sycl_usm_array_interface__")):
        raise TypeError(
            f"{name} is {shown(value)}, and a kernel takes arrays, numbers, None, strings, dtypes "
            "and other jit functions. Convert a list with numpy.asarray."
        )
    memory = locate(value, name)
    number, strides = _element_type(name, memory), memory.strides
    if not isinstance(memory, View):
        strides = tuple([stride // memory.itemsize for stride in strides])
    unit_axis = len(strides) - 1 - strides[::-1].index(1) if 1 in strides else None
    kind = ArrayType(number, memory.ndim, unit_axis)
    return Argument(
        kind, memory, (memory, _axes(memory.shape, strides)), getattr(memory, "queue", None)
    )


def _element_type(name: str, memory: Any) -> Number:
    if memory.ndim == 0:
        raise TypeError(f"{name} is an array of no axes. Pass its .item(), or reshape it to (1,).")
    number: Number = np.int64 if memory.dtype.type is np.longlong else memory.dtype.type
    if number not in STORAGE:
        raise TypeError(
            f"{name} has dtype {memory.dtype}, which a kernel cannot compute with. Cast it to "
            "int64, float32 or a narrower type."
        )
    if not isinstance(memory, View) and not is_addressable(memory):
        raise TypeError(
            f"the elements of {name} are misaligned or byte-swapped, so a device cannot read "
            f"them. Pass {name}.astype({memory.dtype.name!r})."
        )
    return number


def _axes(shape: tuple[int, ...], strides: tuple[int, ...]) -> bytes:
    """An `axes` of <jit/array.hpp>. `Kernel` checks its size."""
    return array_module.array("q", shape + strides).tobytes()


def require_writable(name: str, argument: Argument) -> None:
    """For an argument that the kernel stores to."""
    memory = argument.value
    if isinstance(memory, Packed):
        if memory.shape[0] % (per_word := 4 // memory.dtype.itemsize):
            raise ValueError(
                f"{name} was packed from {memory.shape[0]} rows, so its last word ends in zeros "
                f"that must stay. Pack a matrix whose rows are a multiple of {per_word}."
            )
    elif not (memory.writable if isinstance(memory, View) else memory.flags.writeable):
        raise ValueError(f"{name} is read-only, and the kernel stores to it. Pass a copy.")


def grid_of(sizes: object) -> tuple[int, ...]:
    """Along all three axes."""
    grid = integers("the grid", sizes)
    if not 1 <= len(grid) <= GRID_AXES or min(grid) < 0:
        raise ValueError(
            f"the grid is ({', '.join(map(digits, grid))}). Give 1 to 3 numbers of programs, none "
            "of them negative."
        )
    return grid + (1,) * (GRID_AXES - len(grid))


def require_launchable(grid: tuple[int, ...], lanes: int) -> None:
    most = _cxx_rules.MAX_INDEX // lanes
    if max(*grid, math.prod(grid)) > most:
        raise ValueError(
            f"the grid is ({', '.join(map(digits, grid))}), and a launch has at most {most:,} "
            "programs. Let each program loop over more of the work."
        )

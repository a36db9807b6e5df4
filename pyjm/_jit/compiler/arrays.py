"""Elements, slices and attributes of a kernel's array arguments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyjm._arguments import integer
from pyjm._jit.compiler import scalars
from pyjm._jit.compiler.values import Array, ArrayType, Scalar, Value, constant
from pyjm._jit.compiler.writer import Writer

_LARGEST_STEP = 2**20  # times any real stride, it fits in 64 bits


def cxx_type(array_type: ArrayType) -> str:
    return f"array<{scalars.STORAGE[array_type.number]}, {array_type.ndim}>"


def shape(array: Array) -> tuple[Scalar, ...]:
    return tuple(Scalar(int, f"{array.code}.length({axis})") for axis in range(array.type.ndim))


def attribute(array: Array, name: str) -> Value:
    if name == "shape":
        return shape(array)
    if name == "size":
        return Scalar(int, " * ".join(length.code for length in shape(array)), is_compound=True)
    if name == "ndim":
        return array.type.ndim
    if name == "dtype":
        return np.dtype(array.type.number)
    if name == "T":
        _require_plain(array)
        unit = array.type.unit_axis
        unit = None if unit is None else array.type.ndim - 1 - unit
        return _view(array, ".transposed()", array.type.ndim, unit)
    raise AttributeError(
        f"in a kernel, an array has no .{name}. It has .shape, .size, .ndim, .dtype and .T, and "
        "takes indices and slices."
    )


def subscript(array: Array, key: Value) -> Array | Scalar:
    keys = _one_for_each_axis(array, key)
    if _is_element(keys):
        return Scalar(array.type.number, f"{array.code}.read({_indices(keys)})")
    # New axes come first, so that no step leaves an array of no axes.
    for axis, each in enumerate(keys):
        if each is None:
            unit = array.type.unit_axis
            unit = unit + 1 if unit is not None and unit >= axis else unit
            array = _view(array, f".with_new_axis<{axis}>()", array.type.ndim + 1, unit)
    axis = 0
    for each in keys:
        if each is None or isinstance(each, slice):
            array = array if each is None else _slice(array, axis, each)
            axis += 1
        else:
            unit = array.type.unit_axis
            unit = None if unit in (None, axis) else unit - (unit > axis)
            call = f".take<{axis}>({scalars.index('an index', each)})"
            array = _view(array, call, array.type.ndim - 1, unit)
    return array


def assign(code: Writer, array: Array, key: Value, value: Value) -> None:
    keys = _one_for_each_axis(array, key)
    if not _is_element(keys):
        raise TypeError(
            f"a kernel assigns to one element at a time, and this is a part of {array}. Give "
            f"{array.type.ndim} integers, or use pyjm.joint_matrix_store."
        )
    code.written |= array.arguments
    converted = scalars.convert(value, array.type.number)
    code.line(f"{array.code}.write({_indices(keys)}, {converted.code});")


def _require_plain(array: Array) -> None:
    if array.type.is_packed:
        raise TypeError("a Packed has no elements or views. Load a tile of it.")


def _view(array: Array, call: str, ndim: int, unit_axis: int | None) -> Array:
    view_type = replace(array.type, ndim=ndim, unit_axis=unit_axis)
    return replace(array, type=view_type, code=array.code + call)


def _one_for_each_axis(array: Array, key: Value) -> list[Value]:
    _require_plain(array)
    keys = list(key) if isinstance(key, tuple) else [key]
    ellipses = [place for place, each in enumerate(keys) if each is ...]
    missing = array.type.ndim - sum(each is not None and each is not ... for each in keys)
    if len(ellipses) > 1 or missing < 0:
        raise IndexError(f"these are too many indices for {array}.")
    place = ellipses[0] if ellipses else len(keys)
    keys[place : place + 1] = [slice(None)] * missing
    return keys


def _is_element(keys: Sequence[Value]) -> bool:
    return not any(each is None or isinstance(each, slice) for each in keys)


def _indices(keys: Sequence[Value]) -> str:
    return f"{{{', '.join(scalars.index('an index', each) for each in keys)}}}"


def _slice(array: Array, axis: int, part: slice) -> Array:
    step = 1 if part.step is None else integer("a step", constant("a slice's step", part.step))
    if not 0 < abs(step) <= _LARGEST_STEP:
        raise ValueError(f"a slice's step cannot be {step}. Its size must be from 1 to 2^20.")
    if part.start is None and part.stop is None and step == 1:
        return array
    open_ends = ("0", "largest_integer") if step > 0 else ("largest_integer", "smallest_integer")
    start, stop = (
        open_end if end is None else scalars.index("the end of a slice", end)
        for end, open_end in zip((part.start, part.stop), open_ends, strict=True)
    )
    parameters = axis if step == 1 else f"{axis}, {step}"
    unit = None if array.type.unit_axis == axis and step != 1 else array.type.unit_axis
    return _view(array, f".slice<{parameters}>({start}, {stop})", array.type.ndim, unit)

"""The attributes and methods of run-time values, and the items of lists and tuples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pyjm._hardware.elements import dtype_of
from pyjm._jit.compiler import arrays, elementwise, functions, scalars, variables
from pyjm._jit.compiler.values import (
    Array,
    Cell,
    List,
    NeedsConstant,
    Runtime,
    Scalar,
    Tile,
    Value,
    constant,
)
from pyjm._jit.compiler.writer import Writer
from pyjm._jit.promotion import REDUCTIONS
from pyjm._jit.tile_kind import is_boolean, is_real


@dataclass(frozen=True, repr=False)
class Method(Runtime):
    name: str
    function: Callable[..., Value]

    def __repr__(self) -> str:
        return f"the method .{self.name}, which has not been called"


def attribute(code: Writer, owner: Runtime, name: str) -> Value:
    if isinstance(owner, Array):
        return arrays.attribute(owner, name)
    members = _members(code, owner)
    if name not in members:
        known = f" It has {', '.join(f'.{each}' for each in members)}." if members else ""
        raise AttributeError(f"in a kernel, {owner} has no .{name}.{known}")
    return Method(name, members[name]) if isinstance(members[name], partial) else members[name]


def _members(code: Writer, owner: Runtime) -> dict[str, Any]:
    match owner:
        case Tile(kind=kind):
            return {
                "shape": kind.shape,
                "dtype": np.dtype(kind.number),
                "use": str(kind.use),
                "astype": partial(elementwise.astype, code, owner),
                **{name: partial(elementwise.reduce, name, code, owner) for name in REDUCTIONS},
            }
        case Scalar(number=number) if issubclass(number, np.generic):
            plain = float if is_real(number) else bool if is_boolean(number) else int
            return {
                "dtype": np.dtype(number),
                "astype": partial(_astype, owner),
                "item": partial(scalars.convert, owner, plain),
            }
        case List():
            return {"append": partial(_append, code, owner)}
    return {}


def _astype(scalar: Scalar, dtype: Value) -> Scalar:
    number = dtype_of(constant("dtype", dtype)).type
    if number not in scalars.STORAGE:
        raise TypeError(f"a kernel has no numbers of the type {np.dtype(number)}.")
    return scalars.convert(scalar, number, wraps=True)


def _append(code: Writer, owner: List, item: Value) -> None:
    if owner.depth < code.depth:
        raise NeedsConstant(
            "a list's length must be constant, so it cannot grow in a loop or a branch that "
            "depends on run-time values. Make it whole first, and assign to its items."
        )
    owner.cells.append(Cell("item", variables.own(code, "item", item), code.depth))


def cell_at(owner: List, key: Value) -> Cell:
    if isinstance(key, slice):
        raise TypeError("a kernel cannot assign to a slice of a list. Assign to each item.")
    cell: Cell = owner.cells[constant("the index of a list", key)]
    return cell


def subscript(code: Writer, owner: Value, key: Value) -> Value:
    match owner:
        case Array():
            return arrays.subscript(owner, key)
        case Tile():
            return replace(owner, kind=owner.kind.indexed(key))
        case List() if isinstance(key, slice):
            cells = owner.cells[constant("a slice of a list", key)]
            return functions.make_list(code, [cell.value for cell in cells])
        case List():
            return cell_at(owner, key).value
        case Runtime():
            raise TypeError(f"{owner} cannot be indexed.")
    return owner[constant("the index of a tuple", key)]

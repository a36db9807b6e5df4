"""Computing with tiles. A whole expression becomes one function of a slot, with no temporaries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyjm._arguments import flag
from pyjm._jit.compiler import arithmetic, scalars, tiles
from pyjm._jit.compiler.values import Held, Scalar, Tile, Value, constant, is_constant
from pyjm._jit.compiler.writer import Writer
from pyjm._jit.promotion import common_number, reduction_types, ufunc_types
from pyjm._jit.tile_kind import Number, TileKind, broadcast, is_boolean, tile_number
from pyjm._wording import shown


def apply(code: Writer, function: Callable[..., Any], *operands: Value) -> Value:
    """An operator or a ufunc, on any mix of constants, scalars and tiles."""
    if is_constant(operands):
        return function(*operands)
    if not any(isinstance(each, Tile) for each in operands):
        return arithmetic.on_scalars(function, operands)
    name = arithmetic.ufunc_name(function)
    if name == "power" and type(operands[1]) is int and operands[1] == 2:
        name, operands = "square", operands[:1]
    types = ufunc_types(name, _numbers(operands))
    kind = _broadcast(operands, types.result)
    elements = [element(code, each, types.operands) for each in operands]
    return tiles.from_element(kind, arithmetic.compute(name, elements, types.result))


def where(code: Writer, condition: Value, x: Value, y: Value) -> Tile:
    if not any(isinstance(each, Tile) for each in (condition, x, y)):
        raise TypeError("np.where needs a tile. For numbers, write `x if condition else y`.")
    number = common_number(_numbers([x, y]))
    kind = _broadcast([condition, x, y], number)
    choices = element(code, x, number), element(code, y, number)
    return tiles.from_element(kind, arithmetic.choose(element(code, condition, np.bool_), *choices))


def clip(code: Writer, a: Value, a_min: Value, a_max: Value) -> Value:
    raised = a if a_min is None else apply(code, np.maximum, a, a_min)
    return raised if a_max is None else apply(code, np.minimum, raised, a_max)


def astype(code: Writer, tile: Tile, dtype: Value) -> Tile:
    number = tile_number(constant("dtype", dtype))
    return tiles.from_element(tile.kind, element(code, tile, number))


def coordinates(code: Writer, tile: Value) -> tuple[Tile, Tile]:
    kind = require_tile("pyjm.coordinates", tile).kind.coordinates()
    # `at` may be a slot of a larger tile, to which this one is broadcast.
    row = "at.row" if kind.extent[0] > 1 else "0"
    col = "at.col" if kind.extent[1] > 1 else "0"
    return Tile(kind, Held.NOWHERE, row), Tile(kind, Held.NOWHERE, col)


def reduce(
    name: str, code: Writer, tile: Value, axis: Value = None, *, keepdims: Value = False
) -> Value:
    source = require_tile(f"np.{name}", tile).kind
    types, axes = reduction_types(name, source.number), source.reduced_axes(constant("axis", axis))
    kind = source.reduced(axes, flag("keepdims", constant("keepdims", keepdims)))
    if source.number is not types.operands:
        tile = astype(code, tile, types.operands)
    if is_boolean(types.operands):
        tile = astype(code, tile, np.int32)
    reduced, number = tiles.as_values(code, tile).code, tile.kind.number
    reduction = {"any": "max", "all": "min"}.get(name, name)
    for one in sorted(axes):
        reduced = f"reduce_each_{('column', 'row')[one]}<reduction::{reduction}>({reduced})"
    variable = code.name(name)
    if kind.axes:
        code.line(f"const auto {variable} = {reduced};")
        total = Scalar(number, f"{variable}[at]", is_element=True)
        return tiles.from_element(kind, scalars.convert(total, types.result))
    code.line(f"const {scalars.cxx_type(number)} {variable} = only_element({reduced});")
    return scalars.convert(Scalar(number, variable), types.result)


def require_tile(what: str, value: Value) -> Tile:
    if not isinstance(value, Tile):
        raise TypeError(
            f"{what} needs a tile, not {shown(value)}. Make one with pyjm.joint_matrix_load or "
            "pyjm.joint_matrix_fill, and check the order of the arguments."
        )
    return value


def element(code: Writer, operand: Value, number: Number) -> Scalar:
    """What a tile or a number gives the slot `at`, as a `number`."""
    if isinstance(operand, Tile):
        return scalars.convert(tiles.element_of(code, operand), number)
    scalar = scalars.convert(operand, number)
    if isinstance(operand, Scalar) and scalars.is_integer(number):  # an element has 32 bits
        scalar = Scalar(number, f"int32_t({scalar.code})")
    if isinstance(operand, Scalar) and not scalar.code.isidentifier():  # once, and not in each slot
        name = code.name("scalar")
        code.line(f"const {scalars.cxx_type(number, is_element=True)} {name} = {scalar.code};")
        scalar = Scalar(number, name)
    return replace(scalar, is_element=True)


def _numbers(operands: Sequence[Value]) -> list[Number]:
    return [
        each.kind.number if isinstance(each, Tile) else scalars.number_of(each) for each in operands
    ]


def _broadcast(operands: Sequence[Value], number: Number) -> TileKind:
    return broadcast([each.kind for each in operands if isinstance(each, Tile)], number)

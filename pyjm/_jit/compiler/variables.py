"""C++ variables: the type that holds two values, and declaring and setting one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyjm._jit.compiler import arrays, elementwise, scalars, tiles
from pyjm._jit.compiler.values import (
    Array,
    Cell,
    Held,
    List,
    Range,
    Scalar,
    Tile,
    Value,
    is_constant,
)
from pyjm._jit.compiler.writer import Block, Copy, Writer
from pyjm._jit.tile_kind import Number, is_boolean, is_real
from pyjm._wording import shown


class Mismatch(TypeError):
    """No one variable can hold two values."""


def common(first: Value, second: Value) -> Value:
    """A value whose type holds both. It is `first` itself if that will do."""
    match first, second:
        case (tuple(), tuple()) | (List(), List()) if len(_items(first)) == len(_items(second)):
            items = [common(*pair) for pair in zip(_items(first), _items(second), strict=True)]
            if all(new is old for new, old in zip(items, _items(first), strict=True)):
                return first
            return (
                List([Cell("", each, 0) for each in items], 0)
                if isinstance(first, List)
                else (tuple(items))
            )
        case Array(), Array() if first.type == second.type:
            if second.arguments <= first.arguments:
                return first
            return replace(first, arguments=first.arguments | second.arguments)
        case Tile(), Tile() if first.kind == second.kind:
            return second if first.tile_type is None and second.tile_type is not None else first
        case Tile(), _ if _holds(first.kind.number, second):
            return first
        case _, Tile() if _holds(second.kind.number, first):
            return second
        case Scalar(), _ if _holds(first.number, second):
            return first
        case _, Scalar() if _holds(second.number, first):
            return second
    if type(first) is type(second) and _is_same_constant(first, second):
        return first
    if number := _common_number(first, second):
        return first if isinstance(first, Scalar) and first.number is number else Scalar(number, "")
    raise Mismatch(f"{shown(first)} on one path, and {shown(second)} on another")


def _items(value: Value) -> Sequence[Value]:
    return [cell.value for cell in value.cells] if isinstance(value, List) else list(value)


def _is_same_constant(first: Value, second: Value) -> bool:
    if isinstance(first, tuple | List | Scalar | Tile | Array):
        return False
    return first is second or (first == second and repr(first) == repr(second))  # 0.0 is not -0.0


def _holds(number: Number, value: Value) -> bool:
    """Whether a constant may take this type: it has it, or is Python's own and keeps its value."""
    own = scalars.number_type(value)
    if own not in (int, float, bool):
        return own is number
    if is_boolean(number) != is_boolean(own) or (own is float and not is_real(number)):
        return False
    if scalars.is_integer(number):
        return bool(np.iinfo(number).min <= value <= np.iinfo(number).max)
    return True  # a real is rounded, as it would be by the first operation on it


def _common_number(first: Value, second: Value) -> Number | None:
    pair = [
        each.number if isinstance(each, Scalar) else scalars.number_type(each)
        for each in (first, second)
    ]
    numbers = {number for number in pair if number is not None}
    if None in pair:
        return None
    if len(numbers) == 1:
        return numbers.pop()
    for python_number, alike in (
        (bool, {bool, np.bool_}),
        (int, {int, np.int64, np.int32}),
        (float, {int, float, np.float64}),
    ):
        if numbers <= alike:
            return python_number
    return None


def declare(code: Writer, hint: str, like: Value) -> Value:
    """A variable with the type of `like`, and no value yet. A constant needs none."""
    match like:
        case Scalar():
            return Scalar(like.number, code.declare(scalars.cxx_type(like.number), hint))
        case Tile() if like.tile_type is not None:
            return tiles.declare_joint_matrix(code, hint, like.tile_type)
        case Tile():
            return tiles.declare_values(code, hint, like.kind)
        case Array():
            return replace(like, code=code.declare(arrays.cxx_type(like.type), hint))
        case List():
            items = [declare(code, f"{hint} {i}", cell.value) for i, cell in enumerate(like.cells)]
            return List([Cell(hint, item, code.depth) for item in items], code.depth)
        case tuple():
            return tuple(declare(code, f"{hint} {i}", each) for i, each in enumerate(like))
    return like


def store(code: Writer, variable: Value, value: Value) -> None:
    """`common(variable, value)` must be `variable`."""
    if isinstance(variable, List | tuple):
        for pair in zip(_items(variable), _items(value), strict=True):
            store(code, *pair)
    elif (
        isinstance(variable, Scalar | Tile | Array) and getattr(value, "code", "") != variable.code
    ):
        if isinstance(variable, Scalar):
            converted = scalars.convert(value, variable.number)
            code.line(f"{variable.code} = {converted.code};", sets=variable.code)
        elif isinstance(variable, Array):
            code.line(f"{variable.code} = {value.code};", sets=variable.code)
        elif isinstance(value, Tile):
            tiles.store(code, variable, value)
        else:
            everywhere = elementwise.element(code, value, variable.kind.number)
            tiles.store(code, variable, tiles.from_element(variable.kind, everywhere))


def own(code: Writer, hint: str, value: Value) -> Value:
    """The value in variables that nothing else will change. A list is shared, as in Python."""
    match value:
        case Tile() if value.is_unnamed:
            return replace(value, is_unnamed=False)
        case Scalar() | Array() | Tile():
            with code.into([]) as block:
                variable = _copy_of(code, hint, value)
            code.write_copy(block, Copy(variable.code, value.code))
            return variable
        case Range():
            raise TypeError(f"{value} cannot be kept. Write it in the `for` statement.")
        case tuple() if not is_constant(value):
            return tuple(own(code, hint, each) for each in value)
    return value


def _copy_of(code: Writer, hint: str, value: Scalar | Array | Tile) -> Value:
    if isinstance(value, Scalar):
        return Scalar(value.number, code.declare(scalars.cxx_type(value.number), hint, value.code))
    if isinstance(value, Array):
        return replace(value, code=code.declare(arrays.cxx_type(value.type), hint, value.code))
    variable = declare(code, hint, value)
    tiles.store(code, variable, value)
    return variable


def has_same_type(variable: Value, value: Value) -> bool:
    match variable, value:
        case Scalar(), Scalar():
            return variable.number is value.number
        case Array(), Array():
            return (variable.type, variable.arguments) == (value.type, value.arguments)
        case Tile(), Tile() if value.held != Held.NOWHERE or variable.held == Held.VALUES:
            return (variable.kind, variable.tile_type) == (value.kind, value.tile_type)
    return False


def merge(code: Writer, hint: str, paths: Sequence[tuple[Block, Value]]) -> Value:
    """One variable, declared here, which each path sets at the end of its block."""
    like = paths[0][1]
    for _, value in paths[1:]:
        like = common(like, value)
    for _, value in paths:
        if any(each.depth <= code.depth for each in lists_in(value)):
            raise TypeError(
                "a list that exists already cannot be chosen at run time, since it would have to "
                "be copied. Copy it yourself, with list()"
            )
    variable = declare(code, hint, like)
    for block, value in paths:
        with code.into(block):
            store(code, variable, value)
    return variable


def lists_in(value: Value) -> Iterator[List]:
    if isinstance(value, List):
        yield value
    if isinstance(value, List | tuple):
        for item in _items(value):
            yield from lists_in(item)

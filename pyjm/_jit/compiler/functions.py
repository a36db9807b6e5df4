"""The functions that a kernel may call, other than the tile calls and other kernels."""

import inspect
import math
import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from pyjm._errors import CompileError
from pyjm._jit import intrinsics
from pyjm._jit.compiler import arithmetic, arrays, elementwise, scalars, variables
from pyjm._jit.compiler.scalars import convert, number_of
from pyjm._jit.compiler.values import (
    Array,
    Cell,
    List,
    Range,
    Scalar,
    Tile,
    Value,
    as_tuple,
    constant,
    is_constant,
)
from pyjm._jit.compiler.writer import Writer
from pyjm._jit.promotion import REDUCTIONS
from pyjm._jit.tile_kind import Number, is_real
from pyjm._wording import shown

# Takes the writer, and then the arguments of the Python function.
Translation = Callable[..., Value]


def make_list(code: Writer, items: Sequence[Value] = (), hint: str = "item") -> List:
    cells = [Cell(hint, variables.own(code, hint, each), code.depth) for each in items]
    return List(cells, code.depth)


def truth(value: Value) -> Scalar | bool:
    if isinstance(value, Tile | Array | Range):
        raise TypeError(f"{value} is neither true nor false. Use np.where, .any() or .all().")
    if isinstance(value, List):
        return bool(value.cells)
    return arithmetic.truth(value) if isinstance(value, Scalar) else bool(value)


def _range(_: Writer, *ends: Value) -> Range:
    codes = [scalars.index("an argument of range", each) for each in ends]
    range(*[1] * len(ends))  # Python's own error for a wrong number of them
    return Range(f"range({', '.join(['0', *codes] if len(codes) == 1 else codes)})")


def _len(_: Writer, value: Value) -> Value:
    if isinstance(value, Array | Tile):
        return arrays.shape(value)[0] if isinstance(value, Array) else value.kind.shape[0]
    return len(as_tuple(value))


def _cast(number: Number, _: Writer, value: Value) -> Scalar:
    if isinstance(value, Tile):
        raise TypeError(f"{value} is no single number. Cast it with .astype, or reduce it.")
    # NumPy wraps its own integers, and refuses a Python integer that does not fit.
    return convert(value, number, wraps=number_of(value) is not int)


def _extreme(is_better: Callable[..., Any], _: Writer, *values: Value) -> Value:
    def better(best: Value, other: Value) -> Value:
        if isinstance(best, Tile) or isinstance(other, Tile):
            raise TypeError("min and max take numbers. For tiles, use np.minimum and np.maximum.")
        like = variables.common(best, other)
        if is_constant((best, other)):
            return other if is_better(other, best) else best
        pair = convert(other, like.number), convert(best, like.number)
        if scalars.is_integer(like.number):
            name = "minimum" if is_better is operator.lt else "maximum"
            return arithmetic.compute(name, pair[::-1], like.number)
        return arithmetic.choose(arithmetic.on_scalars(is_better, pair), *pair)

    if len(values) == 1 and isinstance(values[0], Tile):
        raise TypeError("min and max take numbers. For a tile, use its .min() and .max().")
    return reduce(better, as_tuple(values[0]) if len(values) == 1 else values)


def _sum(code: Writer, items: Value, start: Value = 0) -> Value:
    return reduce(partial(elementwise.apply, code, operator.add), as_tuple(items), start)


def _divmod(code: Writer, a: Value, b: Value) -> tuple[Value, ...]:
    return tuple(elementwise.apply(code, each, a, b) for each in (operator.floordiv, operator.mod))


def _math(name: str, _: Writer, value: Value) -> Scalar:
    if isinstance(value, Tile):
        raise TypeError(f"math.{name} takes a number. For a tile, use np.{name}.")
    is_rounding = name in ("floor", "ceil", "trunc")
    if is_rounding and not is_real(number_of(value)):
        return convert(value, int)
    operand = convert(value, float)
    if name.startswith("is"):
        return arithmetic.compute(name, [operand], bool)
    result = arithmetic.compute(name, [operand], float)
    return convert(result, int) if is_rounding else arithmetic.in_domain(result, [operand])


def _program_id(_: Writer, axis: Value) -> Scalar:
    return Scalar(int, f"program_id({intrinsics.grid_axis(constant('axis', axis))})")


def _copied(code: Writer, items: Value) -> tuple[Value, ...]:
    return as_tuple(variables.own(code, "item", as_tuple(items)))


_MATH = (
    *("sqrt", "exp", "exp2", "expm1", "log", "log2", "log1p", "sin", "cos", "tanh"),
    *("floor", "ceil", "trunc", "isnan", "isinf", "isfinite"),
)
# With constant arguments, Python itself calls these.
_PURE: dict[object, Translation] = {
    range: _range,
    len: _len,
    abs: lambda code, value: elementwise.apply(code, operator.abs, value),
    min: partial(_extreme, operator.lt),
    max: partial(_extreme, operator.gt),
    sum: _sum,
    divmod: _divmod,
    tuple: lambda _, items: as_tuple(items),
    **{number: partial(_cast, number) for number in scalars.STORAGE},
    **{getattr(math, name): partial(_math, name) for name in _MATH},
    **{getattr(np, name): partial(elementwise.reduce, name) for name in REDUCTIONS},
    np.clip: elementwise.clip,
}
_OTHERS: dict[object, Translation] = {
    list: lambda code, items=(): make_list(code, as_tuple(items)),
    enumerate: lambda code, items, start=0: tuple(
        enumerate(_copied(code, items), constant("start", start))
    ),
    zip: lambda code, *lists, strict=False: tuple(
        zip(*(_copied(code, each) for each in lists), strict=constant("strict", strict))
    ),
    reversed: lambda code, items: (
        items[::-1] if isinstance(items, range) else _copied(code, items)[::-1]
    ),
    np.where: elementwise.where,
    intrinsics.program_id: _program_id,
    intrinsics.coordinates: elementwise.coordinates,
}
_FOR_CONSTANTS_ONLY = (round, pow, np.dtype, np.finfo, np.iinfo)


def call(code: Writer, function: Value, args: Sequence[Value], keywords: dict[str, Value]) -> Value:
    if not callable(function):
        raise TypeError(f"{shown(function)} cannot be called.")
    name = getattr(function, "__name__", shown(function))
    is_ufunc = isinstance(function, np.ufunc)
    is_pure = function in _PURE or function in _FOR_CONSTANTS_ONLY or is_ufunc
    is_pure |= getattr(math, name, None) is function
    if is_pure and is_constant((*args, *keywords.values())):
        return function(*args, **keywords)
    if is_ufunc:
        if keywords or len(args) != function.nin:
            raise TypeError(f"in a kernel, np.{name} takes only its {function.nin} operands.")
        return elementwise.apply(code, function, *args)
    if translation := _PURE.get(function) or _OTHERS.get(function):
        return invoke(name, partial(translation, code), args, keywords)
    if is_pure:
        constant(f"each argument of {name}", (*args, *keywords.values()))
    if function in (print, breakpoint):
        raise CompileError(f"a compiled kernel has no {name}. Use pyjm.jit(interpret=True).")
    raise CompileError(
        f"a kernel cannot call {name}. It may call functions that have @pyjm.jit, the tile calls, "
        "and those that docs/jit.md lists."
    )


def invoke(
    name: str, function: Callable[..., Value], args: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    """Arguments that do not fit are reported under the name that the user wrote."""
    try:
        inspect.signature(function).bind(*args, **keywords)
    except TypeError as error:
        raise TypeError(f"in a kernel, {name}() does not take these arguments: {error}.") from None
    return function(*args, **keywords)

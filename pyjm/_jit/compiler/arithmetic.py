"""Operators and ufuncs on numbers: on a kernel's scalars, and on the elements of its tiles."""

import operator
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyjm._jit.compiler import scalars
from pyjm._jit.compiler.scalars import convert, is_integer, number_of
from pyjm._jit.compiler.values import Scalar, Value, number_name
from pyjm._jit.promotion import COMPARISONS, require_ufunc
from pyjm._jit.tile_kind import Number, is_boolean, is_real

# By the name of the ufunc. An entry is a function's name, or else a template for the operands.
_COMPARISONS = {
    "equal": "{} == {}",
    "not_equal": "{} != {}",
    "less": "{} < {}",
    "less_equal": "{} <= {}",
    "greater": "{} > {}",
    "greater_equal": "{} >= {}",
}
_SIGNS = {"add": "{} + {}", "subtract": "{} - {}", "multiply": "{} * {}", "negative": "-{}"}
_BITS = {
    "bitwise_and": "{} & {}",
    "bitwise_or": "{} | {}",
    "bitwise_xor": "{} ^ {}",
    "invert": "~{}",
}
_IN_SYCL = (
    *("sqrt", "exp", "exp2", "expm1", "log", "log2", "log1p", "sin", "cos", "tanh"),
    *("floor", "ceil", "trunc", "rint", "fmin", "fmax", "isnan", "isinf", "isfinite"),
)
_IN_UFUNCS_HPP = ("floor_divide", "remainder", "sign", "square", "minimum", "maximum")

_OF_REALS = {
    **_COMPARISONS,
    **_SIGNS,
    "positive": "{}",
    "divide": "{} / {}",
    "reciprocal": "1 / {}",
    "absolute": "sycl::fabs",
    "power": "sycl::pow",
    **{name: f"sycl::{name}" for name in _IN_SYCL},
    **{name: f"np::{name}" for name in _IN_UFUNCS_HPP},
}
_OF_INTEGERS = {
    **_COMPARISONS,
    **_SIGNS,
    **_BITS,
    "positive": "{}",
    "square": "{0} * {0}",
    "remainder": "modulo",
    **{name: name for name in ("floor_divide", "absolute", "minimum", "maximum", "power")},
    **{name: name for name in ("left_shift", "right_shift")},
}
_OF_INTEGER_ELEMENTS = {
    **_COMPARISONS,
    **_BITS,
    "positive": "{}",
    **{name: f"np::{name}" for name in (*_SIGNS, *_IN_UFUNCS_HPP, "absolute")},
    **{name: f"np::{name}" for name in ("left_shift", "right_shift")},
}
_OF_BOOLEANS = {
    **dict.fromkeys(("logical_and", "bitwise_and", "multiply", "minimum"), "{} && {}"),
    **dict.fromkeys(("logical_or", "bitwise_or", "add", "maximum"), "{} || {}"),
    **dict.fromkeys(("logical_xor", "bitwise_xor"), "{} != {}"),
    "logical_not": "!{}",
    "invert": "!{}",
    "absolute": "{}",
}
# Their result is one of the values of their operands' type already.
_NEED_NO_NARROWING = {"positive", "minimum", "maximum", "remainder", "right_shift"}

# Python's operators, with the ufunc that each stands for.
OPERATORS: dict[Callable[..., Any], str] = {
    operator.add: "add",
    operator.sub: "subtract",
    operator.mul: "multiply",
    operator.truediv: "divide",
    operator.floordiv: "floor_divide",
    operator.mod: "remainder",
    operator.pow: "power",
    operator.matmul: "matmul",
    operator.abs: "absolute",
    operator.neg: "negative",
    operator.pos: "positive",
    operator.invert: "invert",
    operator.and_: "bitwise_and",
    operator.or_: "bitwise_or",
    operator.xor: "bitwise_xor",
    operator.lshift: "left_shift",
    operator.rshift: "right_shift",
    operator.eq: "equal",
    operator.ne: "not_equal",
    operator.lt: "less",
    operator.le: "less_equal",
    operator.gt: "greater",
    operator.ge: "greater_equal",
}


def ufunc_name(function: Callable[..., Any]) -> str:
    return OPERATORS.get(function) or function.__name__


def compute(name: str, operands: Sequence[Scalar], result: Number) -> Scalar:
    """The operands have one type. They are all scalars, or all elements."""
    number, is_element = operands[0].number, operands[0].is_element
    integers = _OF_INTEGER_ELEMENTS if is_element else _OF_INTEGERS
    table = _OF_REALS if is_real(number) else _OF_BOOLEANS if is_boolean(number) else integers
    if name not in table:
        raise TypeError(f"a kernel has no np.{name} of {number_name(number)}. Cast it to a real.")
    if "{" in table[name]:
        code = table[name].format(*(each.operand for each in operands))
    else:
        code = f"{table[name]}({', '.join(each.code for each in operands)})"
    wide = Scalar(result, code, is_compound="{" in table[name], is_element=is_element)
    return wide if name in _NEED_NO_NARROWING else scalars.narrowed(wide, result, wraps=True)


def on_scalars(function: Callable[..., Any], operands: Sequence[Value]) -> Scalar:
    """An operator or a ufunc. Its result has the type that it would have in Python."""
    name = ufunc_name(function)
    require_ufunc(name)
    if name == "power" and not isinstance(operands[1], Scalar):
        samples = [number_of(operands[0])(1), operands[1]]  # a negative one makes a real
    else:
        samples = [number_of(each)(1) for each in operands]
    result = _type_of(function, samples)
    if name in COMPARISONS:
        has_real = any(is_real(type(each)) for each in samples)
        common = _type_of(operator.add, samples) if has_real else int
    elif name.startswith("is"):
        common = float
    else:
        common = result
    converted = [convert(each, common) for each in operands]
    if common is float and name in ("divide", "floor_divide", "remainder"):
        divisor = operands[1]
        if isinstance(divisor, Scalar) or divisor == 0:
            converted[1] = Scalar(float, f"nonzero({converted[1].code})")
    if common is float and name == "power":
        return in_domain(compute(name, converted, result), converted)
    return compute(name, converted, result)


def in_domain(result: Scalar, operands: Sequence[Scalar]) -> Scalar:
    return Scalar(float, f"in_domain({', '.join(each.code for each in (result, *operands))})")


def _type_of(function: Callable[..., Any], samples: Sequence[Any]) -> Number:
    with warnings.catch_warnings(action="ignore"):
        return number_of(function(*samples))


def choose(condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar:
    """Both choices have the result's type."""
    code = f"{condition.operand} ? {if_true.operand} : {if_false.operand}"
    if is_integer(if_true.number) and not if_true.is_element:  # two literals would make an `int`
        return Scalar(if_true.number, f"integer({code})")
    return replace(if_true, code=code, is_compound=True)


def truth(value: Value) -> Scalar:
    return convert(value, np.bool_)

"""The ufuncs that tiles take, and the types that they compute in. Both modes ask these rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyjm._jit.tile_kind import Number, is_boolean, is_real

COMPARISONS = {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}
_OF_REALS = {
    *("divide", "reciprocal", "power", "sqrt", "exp", "exp2", "expm1", "log", "log2", "log1p"),
    *("sin", "cos", "tanh", "floor", "ceil", "trunc", "rint", "fmin", "fmax"),
}
_TESTS_OF_REALS = {"isnan", "isinf", "isfinite"}
_OF_BITS = {"bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"}
_OF_BOOLEANS = {"logical_and", "logical_or", "logical_xor", "logical_not"}
_OF_ANY = {
    *("add", "subtract", "multiply", "floor_divide", "remainder", "negative", "positive"),
    *("absolute", "sign", "square", "minimum", "maximum"),
}
# The others take booleans as integers.
_KEEP_BOOLEANS = {
    *("add", "multiply", "absolute", "minimum", "maximum"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "invert"),
}
UFUNCS = COMPARISONS | _OF_REALS | _TESTS_OF_REALS | _OF_BITS | _OF_BOOLEANS | _OF_ANY
REDUCTIONS = ("sum", "max", "min", "any", "all")


class Types(NamedTuple):
    operands: Number  # all are converted to it
    result: Number


def require_ufunc(name: str) -> None:
    if name not in UFUNCS:
        hint = "Use pyjm.joint_matrix_mad" if name == "matmul" else "docs/jit.md lists those it has"
        raise TypeError(f"a kernel has no np.{name}. {hint}.")


def common_number(numbers: Sequence[Number]) -> Number:
    """NumPy's promotion, which stops at 32 bits. Python's own numbers take the others' type."""
    typed = {number for number in numbers if issubclass(number, np.generic)}
    if reals := {number for number in typed if is_real(number)}:
        is_narrow = len(reals) == 1 and all(np.dtype(each).itemsize == 1 for each in typed - reals)
        return reals.pop() if is_narrow and np.float64 not in reals else np.float32
    if float in numbers:
        return np.float32
    if typed <= {np.bool_}:
        return np.int32 if int in numbers else np.bool_
    promoted: Number = np.result_type(*typed).type
    return promoted if promoted in (np.int8, np.uint8, np.int16) else np.int32


def ufunc_types(name: str, numbers: Sequence[Number]) -> Types:
    require_ufunc(name)
    if name in _OF_BOOLEANS:
        return Types(np.bool_, np.bool_)
    common = common_number(numbers)
    if name in COMPARISONS:
        return Types(common if is_real(common) else np.int32, np.bool_)
    if name in _OF_BITS and is_real(common):
        raise TypeError(f"np.{name} takes integers and booleans, not {np.dtype(common)}.")
    if name == "power" and not is_real(common):
        raise TypeError("a tile of integers has only the power 2. Multiply it, or cast it first.")
    if name in _OF_REALS | _TESTS_OF_REALS and not is_real(common):
        common = np.float32
    if is_boolean(common) and name not in _KEEP_BOOLEANS:
        common = np.int32
    return Types(common, np.bool_ if name in _TESTS_OF_REALS else common)


def reduction_types(name: str, number: Number) -> Types:
    """A sum is made in 32 bits, and one of integers or booleans keeps them."""
    if name in ("any", "all"):
        return Types(np.bool_, np.bool_)
    if name != "sum":
        return Types(number, number)
    return Types(np.float32, number) if is_real(number) else Types(np.int32, np.int32)

"""Numbers in C++: their types, which <jit/ufuncs.hpp> explains, literals and conversions."""

from dataclasses import replace

import numpy as np
from ml_dtypes import bfloat16

from pyjm._jit.compiler.values import Scalar, Value, number_name
from pyjm._jit.tile_kind import Number, is_boolean, is_real
from pyjm._wording import shown

# How each type that a kernel can take lies in memory.
STORAGE: dict[Number, str] = {
    np.bool_: "bool",
    np.float16: "half",
    bfloat16: "bfloat16",
    np.float32: "float",
    np.float64: "double",
    np.int8: "std::int8_t",
    np.int16: "std::int16_t",
    np.int32: "std::int32_t",
    np.uint8: "std::uint8_t",
    np.uint16: "std::uint16_t",
    np.uint32: "std::uint32_t",
    np.int64: "std::int64_t",
    int: "std::int64_t",
    float: "double",
    bool: "bool",
}


def is_integer(number: Number) -> bool:
    return not is_real(number) and not is_boolean(number)


def is_narrow_real(number: Number) -> bool:
    return number in (np.float16, bfloat16)


def number_type(value: object) -> Number | None:
    """The type of a constant number, or None if a kernel cannot compute with it."""
    if isinstance(value, np.generic):
        number = np.dtype(value.dtype.name).type  # NumPy has two types named int64
        return number if number in STORAGE else None
    return next((number for number in (bool, int, float) if isinstance(value, number)), None)


def number_of(value: Value) -> Number:
    if number := value.number if isinstance(value, Scalar) else number_type(value):
        return number
    raise TypeError(
        f"a number is needed here, not {shown(value)}. A kernel computes with numbers and tiles: "
        "take an element of an array, or load a tile of it."
    )


def cxx_type(number: Number, *, is_element: bool = False) -> str:
    if is_integer(number):
        return "int32_t" if is_element else "integer"
    return "float" if is_narrow_real(number) else STORAGE[number]


def passed_as(number: Number) -> str:
    """The type of a kernel's parameter for such a number."""
    return "int64_t" if is_integer(number) else cxx_type(number)


def literal(value: Value, number: Number) -> Scalar:
    if is_boolean(number):
        return Scalar(number, "true" if value else "false")
    if is_integer(number):
        limits = np.iinfo(number)
        if not limits.min <= int(value) <= limits.max:
            raise OverflowError(
                f"{shown(value)} does not fit in {limits.dtype}, which holds {limits.min} to "
                f"{limits.max}."
            )
        code = "smallest_integer" if int(value) == -(2**63) else str(int(value))
        return Scalar(number, code, is_compound=code.startswith("-"))
    cxx = cxx_type(number)
    with np.errstate(over="ignore"):
        rounded = float(value) if cxx == "double" else np.float32(number(np.float32(value)))
    if np.isnan(rounded):
        return Scalar(number, f"not_a_number<{cxx}>")
    size = f"infinity<{cxx}>" if np.isinf(rounded) else str(abs(rounded)) + "f" * (cxx == "float")
    is_negative = bool(np.signbit(rounded))
    return Scalar(number, "-" * is_negative + size, is_compound=is_negative)


def convert(value: Value, number: Number, *, wraps: bool = False) -> Scalar:
    """A number that does not fit an integer type is a fault, unless it `wraps` or is a tile's."""
    source = number_of(value)
    if not isinstance(value, Scalar):
        return literal(value, number)
    scalar: Scalar = value

    def call(function: str) -> Scalar:
        return Scalar(number, f"{function}({scalar.code})", is_element=scalar.is_element)

    if is_boolean(number) and not is_boolean(source):
        return replace(scalar, number=number, code=f"{scalar.operand} != 0", is_compound=True)
    if is_integer(number) and is_real(source):
        if scalar.is_element:
            return call(f"np::saturate<{STORAGE[number]}>")
        return convert(replace(call("truncate"), number=int), number)
    cxx = cxx_type(number, is_element=scalar.is_element)
    if cxx != cxx_type(source, is_element=scalar.is_element):
        scalar = call(cxx)
    loses_bits = is_narrow_real(number) or (is_integer(number) and not np.can_cast(source, number))
    return (
        narrowed(scalar, number, wraps=wraps)
        if loses_bits and source is not number
        else (replace(scalar, number=number))
    )


def narrowed(wide: Scalar, number: Number, *, wraps: bool) -> Scalar:
    """`wide` has the C++ type of `number`, and is brought to the values that `number` has."""
    is_whole_word = number is np.int32 if wide.is_element else number in (int, np.int64)
    if is_narrow_real(number):
        function = "round_to"
    elif not is_integer(number) or is_whole_word:
        return replace(wide, number=number)
    else:
        function = "np::wrap" if wide.is_element else "wrap" if wraps else "fit"
    code = f"{function}<{STORAGE[number]}>({wide.code})"
    return Scalar(number, code, is_element=wide.is_element)


def index(what: str, value: Value) -> str:
    if isinstance(value, Scalar | float | bool | np.generic) and not is_integer(number_of(value)):
        raise TypeError(
            f"{what} must be an integer, not a {number_name(number_of(value))}. Divide with //, "
            "or convert it with int()."
        )
    return convert(value, int).code

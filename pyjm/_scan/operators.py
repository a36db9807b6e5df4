"""SYCL's scan operators, and the types that each one takes."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import choose
from pyjm._arrays.casts import advise_cast, is_integer_type
from pyjm._hardware.elements import ELEMENTS

_CXX_TYPES = {
    "bool": "bool",
    **{f"int{bits}": f"std::int{bits}_t" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"std::uint{bits}_t" for bits in (8, 16, 32, 64)},
    **{ELEMENTS[name].dtype_name: ELEMENTS[name].cxx for name in ("bf16", "fp16", "fp32", "fp64")},
}


class Kind(StrEnum):
    """The values are the words that a message uses."""

    BOOL = "bool"
    INTEGER = "integers"
    REAL = "real types"


class Operator(NamedTuple):
    name: str  # SYCL's
    kinds: tuple[Kind, ...]
    aliases: tuple[str, ...] = ()

    def cxx_type(self, dtype: np.dtype[Any], x: object) -> str:
        """The C++ name of `x`'s type, if this operator takes it."""
        if dtype.name not in _CXX_TYPES or _kind_of(dtype) not in self.kinds:
            raise TypeError(
                f"x has dtype {dtype}, but {self.name} takes {' and '.join(self.kinds)} of up to "
                f"64 bits, and the result has the input's type. {self._advice(dtype, x)}"
            )
        return _CXX_TYPES[dtype.name]

    def _advice(self, dtype: np.dtype[Any], x: object) -> str:
        """The types are wide ones, since a running total outgrows its elements."""
        if Kind.INTEGER not in self.kinds:
            return "Pass x != 0."
        if is_integer_type(dtype) or Kind.REAL not in self.kinds:
            return advise_cast("x", x, dtype, ["int32"], lossy="int32")
        return advise_cast("x", x, dtype, ["fp32"], lossy="fp64")

    def identity(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        is_real = _kind_of(dtype) is Kind.REAL
        match self.name:
            case "minimum":
                return np.array(np.inf if is_real else np.iinfo(dtype).max, dtype)
            case "maximum":
                return np.array(-np.inf if is_real else np.iinfo(dtype).min, dtype)
            case "bit_and":
                return np.array(-1).astype(dtype)  # every bit is set
            case "multiplies" | "logical_and":
                return np.ones((), dtype)
            case _:
                return np.zeros((), dtype)


def _kind_of(dtype: np.dtype[Any]) -> Kind:
    if dtype.kind == "b":
        return Kind.BOOL
    return Kind.INTEGER if dtype.kind in "iu" else Kind.REAL


_NUMBERS = (Kind.INTEGER, Kind.REAL)
_BITS = (Kind.INTEGER, Kind.BOOL)
_OPERATORS = [
    Operator("plus", _NUMBERS, ("+", "add", "sum")),
    Operator("multiplies", _NUMBERS, ("*", "multiply", "prod", "product")),
    Operator("minimum", _NUMBERS, ("min",)),
    Operator("maximum", _NUMBERS, ("max",)),
    Operator("bit_and", _BITS, ("bitwise_and",)),
    Operator("bit_or", _BITS, ("bitwise_or",)),
    Operator("bit_xor", _BITS, ("bitwise_xor",)),
    Operator("logical_and", (Kind.BOOL,)),
    Operator("logical_or", (Kind.BOOL,)),
]
_BY_NAME = {operator.name: operator for operator in _OPERATORS}
_BY_NAME |= {alias: operator for operator in _OPERATORS for alias in operator.aliases}


def operator_named(name: object) -> Operator:
    return choose("operator", name.__name__ if isinstance(name, np.ufunc) else name, _BY_NAME)

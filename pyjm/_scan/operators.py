"""SYCL's scan operators, and the types that each one takes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import choose
from pyjm._hardware.elements import ELEMENTS

_KIND_NAMES = {"b": "bool", "i": "integers", "f": "real types"}
_SCALARS = {
    "bool": "bool",
    **{f"{u}int{n}": f"std::{u}int{n}_t" for u in ("", "u") for n in (8, 16, 32, 64)},
    **{ELEMENTS[name].dtype_name: ELEMENTS[name].cxx for name in ("bf16", "fp16", "fp32", "fp64")},
}


class Operator(NamedTuple):
    name: str
    kinds: str  # of _KIND_NAMES

    def cxx_type(self, dtype: np.dtype[Any]) -> str:
        """The C++ name of a type that this operator takes."""
        if dtype.name not in _SCALARS or _kind(dtype) not in self.kinds:
            kinds = " and ".join(_KIND_NAMES[kind] for kind in self.kinds)
            raise TypeError(
                f"x has dtype {dtype}, but {self.name} takes {kinds} of up to 64 bits, and the "
                "result has the input's type. Cast x first."
            )
        return _SCALARS[dtype.name]

    def identity(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        if self.name in ("minimum", "maximum"):
            is_real = _kind(dtype) == "f"
            low, high = (-np.inf, np.inf) if is_real else (np.iinfo(dtype).min, np.iinfo(dtype).max)
            return np.array(high if self.name == "minimum" else low, dtype)
        return np.array(
            {"multiplies": 1, "logical_and": 1, "bit_and": -1}.get(self.name, 0)
        ).astype(dtype)


def _kind(dtype: np.dtype[Any]) -> str:
    return {"b": "b", "i": "i", "u": "i"}.get(dtype.kind, "f")


_OPERATORS = {
    name: Operator(name, kinds)
    for kinds, names in {
        "if": ("plus", "multiplies", "minimum", "maximum"),
        "ib": ("bit_and", "bit_or", "bit_xor"),
        "b": ("logical_and", "logical_or"),
    }.items()
    for name in names
}
_ALIASES = {
    "plus": ("+", "add", "sum"),
    "multiplies": ("*", "multiply", "prod", "product"),
    "minimum": ("min",),
    "maximum": ("max",),
    **{f"bit_{name}": (f"bitwise_{name}",) for name in ("and", "or", "xor")},
}
_BY_NAME = _OPERATORS | {alias: _OPERATORS[name] for name in _ALIASES for alias in _ALIASES[name]}


def operator_named(name: object) -> Operator:
    return choose("operator", name.__name__ if isinstance(name, np.ufunc) else name, _BY_NAME)

"""NumPy's types and values, as C++ spells them."""

from typing import Any

import numpy as np

from ..oracle.elements import Array

_TYPES = {
    "bfloat16": "bfloat16",
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "bool": "bool",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def has_cxx_type(dtype: np.dtype[Any]) -> bool:
    return dtype.name in _TYPES


def cxx_type(dtype: np.dtype[Any]) -> str:
    return _TYPES[dtype.name]


def literal_type(dtype: np.dtype[Any]) -> str:
    """A built-in type that holds each value of `dtype` exactly."""
    return "float" if dtype.name in ("bfloat16", "float16") else cxx_type(dtype)


def literal(value: Any) -> str:
    """The shortest text that gives exactly `value` in its `literal_type`."""
    number = np.asarray(value)
    if number.dtype.kind in "biu":
        whole = int(number)
        return "INT64_MIN" if whole == -(2**63) else f"{whole}{'u' * (whole >= 2**63)}"
    is_double = number.dtype.name == "float64"
    real: Any = number.astype(np.float64 if is_double else np.float32)[()]
    if not np.isfinite(real):
        return "NAN" if np.isnan(real) else f"{'-' * bool(real < 0)}INFINITY"
    if real == int(real) and abs(real) < 2**24 and (real != 0 or not np.signbit(real)):
        return str(int(real))
    return str(real) if is_double else f"{real!s}f"


def only_value(values: Array) -> str | None:
    """The literal that all the elements have, if they are all the same."""
    is_uniform = values.size and values.tobytes() == values.flat[:1].tobytes() * values.size
    return literal(values.flat[0]) if is_uniform else None

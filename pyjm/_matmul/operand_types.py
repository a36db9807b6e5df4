"""Which arrays a product multiplies, and the cast to write for any others."""

from typing import Any, NamedTuple

import numpy as np

from pyjm._arguments import one_of
from pyjm._arrays.casts import advise_cast, holds_every_value, is_integer_type, spell_cast
from pyjm._hardware.elements import ELEMENTS

_BYTES = ("int8", "uint8")
_OPERANDS = (*_BYTES, "bf16", "fp16", "tf32")  # in the order in which they are advised
_BY_DTYPE = {ELEMENTS[name].dtype: name for name in _OPERANDS}


class Operand(NamedTuple):
    name: str
    array: object
    dtype: np.dtype[Any]


def operand_types(a: Operand, b: Operand, precision: object) -> tuple[str, str]:
    """The element names of both."""
    if precision is not None:
        one_of("precision", precision, ["tf32"])
    a_type, b_type = _BY_DTYPE.get(a.dtype), _BY_DTYPE.get(b.dtype)
    if a_type is None:
        raise _refused(a, b_type)
    if b_type is None:
        raise _refused(b, a_type)
    if a_type != b_type and not (a_type in _BYTES and b_type in _BYTES):
        raise TypeError(
            f"a has dtype {a.dtype} and b has {b.dtype}, but only int8 and uint8 mix. "
            + _advise_common_type(a, b)
        )
    if a_type == "tf32" and precision is None:
        raise TypeError(
            "a and b are float32, which a matrix engine rounds to tf32, with 10 bits of mantissa. "
            'Pass precision="tf32" to accept that.'
        )
    return a_type, b_type


def _refused(operand: Operand, other_type: str | None) -> TypeError:
    """The other operand's type is advised where it can be, so that one cast is enough."""
    if other_type is not None and other_type not in _BYTES:
        lossy = other_type
    else:
        lossy = "int8" if is_integer_type(operand.dtype) else "tf32"
    elements = _OPERANDS if other_type is None else (other_type, *_OPERANDS)
    return TypeError(
        f"{operand.name} has dtype {operand.dtype}, but pyjm multiplies only bfloat16, float16, "
        f"int8, uint8 and tf32. {advise_cast(*operand, elements, lossy)}"
    )


def _advise_common_type(a: Operand, b: Operand) -> str:
    for operand, other in ((a, b), (b, a)):
        if holds_every_value(element := _BY_DTYPE[other.dtype], operand.dtype):
            return advise_cast(*operand, [element], element)
    casts = " and ".join(spell_cast(name, array, "float32") for name, array, _ in (a, b))
    return f'Pass {casts} with precision="tf32", which keeps every value.'

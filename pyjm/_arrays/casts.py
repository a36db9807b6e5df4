"""Advice for an array whose type is refused: which cast to write, as its own library spells it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pyjm._arrays.interop import HoldsView, is_dpnp_array
from pyjm._arrays.packed import Packed
from pyjm._arrays.pytorch import is_tensor
from pyjm._hardware.elements import ELEMENTS

_TF32_DROPPED_BITS = (1 << 13) - 1


def is_integer_type(dtype: np.dtype[Any]) -> bool:
    """By name, since NumPy gives the types of ml_dtypes no kind. bool counts."""
    return dtype.name.startswith(("int", "uint", "bool"))


def is_real_type(dtype: np.dtype[Any]) -> bool:
    return dtype.name.startswith(("float", "bfloat"))


def holds_every_value(element: str, dtype: np.dtype[Any]) -> bool:
    """Tries them all, because `numpy.can_cast` knows too little of the types of ml_dtypes."""
    to = ELEMENTS[element].dtype
    if dtype.itemsize > 2:
        return element != "tf32" and np.can_cast(dtype, to)
    patterns = np.arange(1 << 8 * dtype.itemsize, dtype=f"u{dtype.itemsize}")
    with np.errstate(all="ignore"):
        values = patterns.view(dtype).astype(np.float32)
        if element == "tf32":
            return not (values[~np.isnan(values)].view(np.uint32) & _TF32_DROPPED_BITS).any()
        return np.array_equal(values.astype(to).astype(np.float32), values, equal_nan=True)


def advise_cast(
    name: str, array: object, dtype: np.dtype[Any], elements: Iterable[str], lossy: str
) -> str:
    """A sentence that names the first of `elements` to hold every value, or else `lossy`."""
    if not (is_integer_type(dtype) or is_real_type(dtype)):
        return "Pass an array of integers or of real numbers."
    for element in elements:
        if holds_every_value(element, dtype):
            return f"Pass {_cast_to(element, name, array)}, which keeps every value."
    can_wrap = is_integer_type(ELEMENTS[lossy].dtype)
    condition = "If its values fit" if can_wrap else "If less precision will do"
    return f"{condition}, pass {_cast_to(lossy, name, array)}."


def _cast_to(element: str, name: str, array: object) -> str:
    cast = spell_cast(name, array, ELEMENTS[element].dtype_name)
    return f'{cast} with precision="tf32"' if element == "tf32" else cast


def spell_cast(name: str, array: object, to: str) -> str:
    """The Python expression that gives `array`, which the caller knows as `name`, that dtype."""
    astype = f"astype({'ml_dtypes' if to == 'bfloat16' else 'numpy'}.{to})"
    if is_tensor(array):
        return f"{name}.to(torch.{to})"
    if is_dpnp_array(array):
        return f"dpnp.asnumpy({name}).{astype}" if to == "bfloat16" else f"{name}.astype(dpnp.{to})"
    if isinstance(array, Packed):
        return f"numpy.asarray(pyjm.unpack({name})).{astype}"
    if isinstance(array, HoldsView):
        return f"numpy.asarray({name}).{astype}"
    return f"{name}.{astype}" if isinstance(array, np.ndarray) else f"{name} as {to}"

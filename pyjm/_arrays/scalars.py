"""Python numbers as values of an element type."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import is_masked
from pyjm._wording import shown


def scalar(name: str, value: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A real type rounds the value. One that it would change in any other way is refused."""
    if is_masked(value):
        raise TypeError(f"{name} is masked, so it has no value. Pass a number.")
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a real number, not {shown(value)}.")
    number: Any = value
    given = f"{name} {shown(number)}"
    if dtype.kind in "biu":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if not (low <= number <= high and number == int(number)):
            raise ValueError(f"{given} is no {dtype}. Give a whole number in {low}..{high}.")
        return np.array(int(number), dtype)
    try:
        with np.errstate(over="ignore"):
            rounded = np.array(float(number)).astype(dtype)
        if math.isfinite(float(rounded)) or not math.isfinite(number):
            return rounded
    except OverflowError:
        pass
    raise ValueError(f"{given} overflows {dtype}. Give a smaller value, or an infinity.")

"""The element types, and the conversions between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

WORD_BYTES = 4


@dataclass(frozen=True)
class Element:
    name: str
    dtype_name: str  # in memory
    size: int  # in bytes
    fraction_bits: int = 0  # of a floating-point type, without the leading one

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        if self.dtype_name == "bfloat16":
            # Importing this takes a second, and listing the cases does not need it.
            import ml_dtypes  # noqa: F401  (teaches NumPy the name)
        return np.dtype(self.dtype_name)

    @property
    def per_word(self) -> int:
        return WORD_BYTES // self.size

    @property
    def is_integer(self) -> bool:
        return self.fraction_bits == 0

    @property
    def ulp(self) -> float:
        """The largest relative error of one rounding, in any direction."""
        return 2.0**-self.fraction_bits

    def cast(self, values: ArrayLike) -> Array:
        """Floats round to nearest, ties to even. Integers truncate, and wrap."""
        if self.is_integer:
            return np.asarray(values).astype(np.int64).astype(self.dtype)
        with np.errstate(over="ignore", invalid="ignore"):
            stored = np.asarray(values).astype(self.dtype)
        return round_to_tf32(stored) if self.name == "tf32" else stored


BF16 = Element("bf16", "bfloat16", 2, 7)
FP16 = Element("fp16", "float16", 2, 10)
TF32 = Element("tf32", "float32", 4, 10)
FP32 = Element("fp32", "float32", 4, 23)
INT8 = Element("int8", "int8", 1)
UINT8 = Element("uint8", "uint8", 1)
INT32 = Element("int32", "int32", 4)

ELEMENTS = (BF16, FP16, TF32, FP32, INT8, UINT8, INT32)


def round_to_tf32(values: Array) -> Array:
    """Normal floats to 11 significant bits, ties to even."""
    with np.errstate(over="ignore", invalid="ignore"):
        fraction, exponent = np.frexp(values.astype(np.float64))
        rounded: Array = np.ldexp(np.rint(np.ldexp(fraction, 11)), exponent - 11)
        return rounded.astype(np.float32)

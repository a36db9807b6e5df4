"""Comparisons and conversions to a number, for the classes that `numpy.asarray` can read."""

from typing import Any

import numpy as np


class ComparedByValue:
    """Python's defaults go by identity and length, which for an array is silently wrong."""

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == other

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != other

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __int__(self) -> int:
        return int(np.asarray(self))

    def __float__(self) -> float:
        return float(np.asarray(self))

"""The virtual PVC from inside a process that runs on it."""

import ctypes
import os
from functools import cache
from typing import Any

DEVICE_NAME = "pyjm virtual PVC (simulated)"
LIBRARY_NAME = "libze_loader.so.1"


def take_broken_rules() -> tuple[str, ...]:
    """The rules of Intel's extensions that a 2D message has broken since the last call."""
    take = _driver_function()
    return tuple(take().decode().splitlines())


@cache
def _driver_function() -> Any:
    function = ctypes.CDLL(LIBRARY_NAME, os.RTLD_NOLOAD).pyjm_take_broken_rules
    function.restype = ctypes.c_char_p
    return function

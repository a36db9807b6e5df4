"""Level Zero's loader, which belongs to the system and may be too old for the SYCL runtime.

With a GPU driver installed, loaders 1.8 and 1.9 crash the runtime as it looks for devices, and 1.16
loses them without a word. 1.21 works. The function that tells them apart came with 1.18.
"""

import ctypes
import os
import warnings
from pathlib import Path

from pyjm._oneapi.forks import mapped_libraries

_LOADER = "libze_loader.so.1"
_SELECTOR = "ONEAPI_DEVICE_SELECTOR"
_WITHOUT_LEVEL_ZERO = "!level_zero:*"


def old_loader_advice() -> str | None:
    """None if there is no loader, no driver for it to lose, or the loader is recent."""
    folder = os.environ.get("ZEL_LIBRARY_PATH", "")
    loader = _open(str(Path(folder, _LOADER)))
    if loader is None or hasattr(loader, "zeInitDrivers") or not _has_driver():
        return None
    path = next((each for each in mapped_libraries() if each.name.startswith(_LOADER)), _LOADER)
    return (
        f"Level Zero's loader, {path}, is too old for the SYCL runtime, so GPUs are reached "
        "through OpenCL or not at all. Install version 1.21 or later (the package libze1, or "
        "level-zero), or put a folder that holds one first on LD_LIBRARY_PATH."
    )


def avoid_old_loader() -> None:
    """Keeps the runtime of this process, and of its children, away from such a loader."""
    selector = os.environ.get(_SELECTOR, "")
    if _WITHOUT_LEVEL_ZERO not in selector and (advice := old_loader_advice()):
        os.environ[_SELECTOR] = ";".join(filter(None, [selector, _WITHOUT_LEVEL_ZERO]))
        warnings.warn(advice, RuntimeWarning, stacklevel=2)


def _has_driver() -> bool:
    return "ZE_ENABLE_ALT_DRIVERS" in os.environ or _open("libze_intel_gpu.so.1") is not None


def _open(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None

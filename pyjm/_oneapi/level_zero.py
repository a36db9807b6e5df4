"""Level Zero's loader, which belongs to the system and may be too old for the SYCL runtime.

With a GPU driver installed, loaders 1.8 and 1.9 crash the runtime as it looks for devices, and 1.16
loses them without a word. 1.21 works. A loader counts as recent if it has zeInitDrivers, which came
with 1.18.
"""

import ctypes
import os
import warnings
from pathlib import Path

from pyjm._oneapi.process_maps import mapped_libraries

_LOADER = "libze_loader.so.1"
_SELECTOR = "ONEAPI_DEVICE_SELECTOR"
_WITHOUT_LEVEL_ZERO = "!level_zero:*"


def old_loader_advice() -> str | None:
    """None if there is no loader, no driver for it to lose, or the loader is recent."""
    folder = os.environ.get("ZEL_LIBRARY_PATH", "")
    loader = _try_to_load(str(Path(folder, _LOADER)))
    if loader is None or hasattr(loader, "zeInitDrivers") or not _has_driver():
        return None
    loaded = (path for path in mapped_libraries() if path.name.startswith(_LOADER))
    path = next(loaded, _LOADER)
    return (
        f"Level Zero's loader, {path}, is too old for the SYCL runtime, so GPUs are reached "
        "through OpenCL or not at all. Install version 1.21 or later (the package libze1, or "
        "level-zero), or put a folder that holds one first on LD_LIBRARY_PATH."
    )


def avoid_old_loader() -> None:
    """Keeps the runtime of this process, and of its children, away from such a loader."""
    selector = os.environ.get(_SELECTOR, "")
    if _WITHOUT_LEVEL_ZERO in selector:
        return
    if advice := old_loader_advice():
        earlier_terms = f"{selector};" if selector else ""
        os.environ[_SELECTOR] = earlier_terms + _WITHOUT_LEVEL_ZERO
        warnings.warn(advice, RuntimeWarning, stacklevel=2)


def _has_driver() -> bool:
    return "ZE_ENABLE_ALT_DRIVERS" in os.environ or _try_to_load("libze_intel_gpu.so.1") is not None


def _try_to_load(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None

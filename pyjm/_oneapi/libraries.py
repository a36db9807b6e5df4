"""Loads the SYCL runtime that was installed with pyjm, whatever LD_LIBRARY_PATH says.

Drivers are loaded later, by the first search for devices. Take `dpctl` and `sycl` from here, never
directly.
"""

import ctypes
import importlib.util
import platform
from pathlib import Path

from pyjm._errors import DeviceError
from pyjm._oneapi.installation import cpu_driver, expose_cpu_device, library_folder
from pyjm._oneapi.level_zero import avoid_old_loader
from pyjm._oneapi.process_maps import mapped_libraries
from pyjm._paths import has_space

__all__ = ["FOLDER", "dpctl", "sycl"]

# Each comes after what it needs. Once loaded, a library answers every later request for its name.
_SUPPORT = ("libintlc.so.5", "libimf.so", "libsvml.so", "libirng.so", "libhwloc.so.15")
_RUNTIME = ("libumf.so.1", "libOpenCL.so.1", "libur_loader.so.0", "libsycl.so.9")
# Runtime 2026.0 opens these by bare name.
_ADAPTERS = tuple(
    f"libur_adapter_{name}.so.0" for name in ("opencl", "level_zero", "level_zero_v2")
)
# Another copy of these changes what kernels do. The support libraries keep their interface.
_MUST_BE_OURS = ("libsycl.so", "libur_loader.so", "libur_adapter_", "libumf.so", "libintelocl.so")


def _refuse_foreign_libraries(folder: Path) -> None:
    our_folders = {folder.resolve()}
    if driver := cpu_driver():
        our_folders.add(driver.parent.resolve())
    for path in mapped_libraries():
        if path.name.startswith(_MUST_BE_OURS) and path.parent not in our_folders:
            raise DeviceError(
                f"{path} is already loaded, and belongs to another oneAPI than pyjm's in {folder}. "
                "Take its folder off LD_LIBRARY_PATH (unload the oneAPI module), or call "
                "pyjm.Target() before importing dpctl, dpnp or torch."
            )


def _refuse_mixed_runtimes(folder: Path) -> None:
    """Two runtimes share most file names, so a folder that got both holds neither one whole."""
    for path in folder.glob("libsycl.so.[0-9]"):
        if path.name not in _RUNTIME:
            raise DeviceError(
                f"{folder} holds another oneAPI ({path.name}), probably conda's, and pip has put "
                "pyjm's runtime over it, which damages both. Create that environment again, and "
                "install pyjm in a virtual environment of its own (python -m venv), which works "
                "with the other activated."
            )


def _load() -> Path:
    folder = library_folder()
    if folder is None or importlib.util.find_spec("pyjm._sycl") is None:
        raise DeviceError(
            f"there is no SYCL runtime here ({platform.system()} on {platform.machine()}). Intel "
            "ships it for x86-64 Linux, as the packages dpctl and intel-opencl-rt; install pyjm "
            "there to run kernels. pyjm.check and `pyjm check` work without it."
        )
    _refuse_mixed_runtimes(folder)
    if has_space(folder):
        expose_cpu_device()  # the driver's second folder may have been deleted since `import pyjm`
    _refuse_foreign_libraries(folder)
    avoid_old_loader()
    for name in (*_SUPPORT, *_RUNTIME, *_ADAPTERS):
        if (folder / name).exists():
            ctypes.CDLL(str(folder / name))
    return folder


FOLDER = _load()

import dpctl  # noqa: E402
import dpctl.memory  # noqa: E402
import dpctl.utils  # noqa: E402

try:
    from pyjm import _sycl as sycl
except ImportError as error:
    raise DeviceError(
        f"pyjm's extension does not load with the SYCL runtime in {FOLDER} ({error}). It was "
        "probably built against a newer one. Install pyjm again from source."
    ) from None

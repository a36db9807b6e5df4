"""Finding Intel's runtime wheels. This runs on `import pyjm`, so it loads nothing."""

import importlib.util
import os
from functools import cache
from pathlib import Path

from pyjm._paths import has_space

_DRIVER = "libintelocl.so"


@cache
def library_folder() -> Path | None:
    """The wheels put their libraries in <prefix>/lib, which is where dpctl looks too."""
    spec = importlib.util.find_spec("dpctl")
    if spec is None or spec.origin is None:
        return None
    site_packages = Path(spec.origin).parent.parent
    # The second is where `pip install --target` puts them.
    folders = (site_packages.parent.parent, site_packages / "lib")
    return next((folder for folder in folders if (folder / "libsycl.so").exists()), None)


def cpu_driver() -> Path | None:
    """The file to load Intel's CPU driver from, if it is installed."""
    folder = library_folder()
    if folder is None or not (folder / _DRIVER).exists():
        return None
    if has_space(folder):
        from pyjm._oneapi.driver_path import driver_without_spaces  # slow to import

        return driver_without_spaces(folder / _DRIVER, _named_drivers())
    return folder / _DRIVER


def expose_cpu_device() -> None:
    """Tells OpenCL's loader where the CPU driver is, since the wheel's ICD file has a wrong path.

    The drivers in OCL_ICD_FILENAMES are added to the system's, so a GPU stays visible.
    """
    if driver := cpu_driver():
        # Two builds of the CPU driver cannot share a process: their libraries have the same names.
        others = [
            path for path in _named_drivers() if not Path(path).name.startswith("libintelocl")
        ]
        os.environ["OCL_ICD_FILENAMES"] = ":".join([str(driver), *others])


def _named_drivers() -> list[str]:
    return [name for name in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if name]

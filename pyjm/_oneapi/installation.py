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
    package = Path(spec.origin).parent
    # The second is where `pip install --target` puts them.
    folders = (package.parent.parent.parent, package.parent / "lib")
    return next((folder for folder in folders if (folder / "libsycl.so").exists()), None)


def cpu_driver() -> Path | None:
    """The file to load Intel's CPU driver from, if it is installed."""
    folder = library_folder()
    if folder is None or not (folder / _DRIVER).exists():
        return None
    if has_space(folder):
        from pyjm._oneapi.driver_path import stand_in_for  # slow to import

        return stand_in_for(folder / _DRIVER, _named_drivers())
    return folder / _DRIVER


def expose_cpu_device() -> None:
    """The wheel's own ICD file holds a wrong path. This variable adds to the system's drivers."""
    if driver := cpu_driver():
        # Two builds of the CPU driver cannot share a process: their libraries have the same names.
        others = [n for n in _named_drivers() if not Path(n).name.startswith("libintelocl")]
        os.environ["OCL_ICD_FILENAMES"] = ":".join([str(driver), *others])


def _named_drivers() -> list[str]:
    return [name for name in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if name]

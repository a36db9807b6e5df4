"""Finding Intel's runtime wheels. This runs on `import pyjm`, so it loads nothing."""

import importlib.util
import os
from functools import cache
from pathlib import Path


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


def expose_cpu_device() -> None:
    """The wheel's own ICD file holds a wrong path. This variable adds to the system's drivers."""
    folder = library_folder()
    if folder is None or not (driver := folder / "libintelocl.so").exists():
        return
    named = [name for name in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if name]
    # Two builds of the CPU driver cannot share a process: their libraries have the same names.
    others = [name for name in named if not Path(name).name.startswith("libintelocl")]
    os.environ["OCL_ICD_FILENAMES"] = ":".join([str(driver), *others])

"""SYCL's joint_matrix from Python.

The exports are listed in `__init__.pyi`. Each is imported when it is first used, so that validation
loads neither NumPy nor the SYCL runtime.
"""

from pyjm import _checkout

__version__ = "0.1.0"

# This comes before the other imports, since it decides which folder they come from.
if not _checkout.has_extensions():
    _installed = _checkout.installed_package()
    __path__[:] = [str(_installed)]
    __file__ = str(_installed / "__init__.py")

import lazy_loader as _lazy_loader

from pyjm._oneapi import forks as _forks
from pyjm._oneapi import installation as _installation

_installation.expose_cpu_device()
_forks.watch()

__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

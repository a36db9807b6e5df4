"""The back ends: the two ways in which a kernel's joint_matrix calls can be carried out.

Code that depends on the back end asks it a question of `Backend`, and never compares its name.
Nothing here loads the SYCL runtime.
"""

from pyjm._devices.backends.interface import Backend
from pyjm._devices.backends.native import NativeBackend
from pyjm._devices.backends.portable import PortableBackend

__all__ = ["BACKENDS", "NATIVE", "PORTABLE", "Backend"]

NATIVE = NativeBackend()
PORTABLE = PortableBackend()

# By name. A Target that is left to choose takes the first one that its device can run.
BACKENDS: dict[str, Backend] = {backend.name: backend for backend in (NATIVE, PORTABLE)}

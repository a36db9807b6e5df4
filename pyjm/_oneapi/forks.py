"""A driver's threads do not survive a fork, so a child that used the driver would hang."""

import os

from pyjm._errors import DeviceError
from pyjm._oneapi.process_maps import PROCESS_MAPS, mapped_libraries

# The runtime loads these in its first search for devices, whichever library asked for it.
_DRIVERS = ("libintelocl.so", "libigdrcl.so", "libze_intel_gpu.so")
_inherited_a_driver = False


def watch() -> None:
    """Makes each forked child note whether it has inherited a running driver."""
    if PROCESS_MAPS.exists():
        os.register_at_fork(after_in_child=_look_for_drivers)


def _look_for_drivers() -> None:
    global _inherited_a_driver
    _inherited_a_driver = any(path.name.startswith(_DRIVERS) for path in mapped_libraries())


def require_unforked() -> None:
    if _inherited_a_driver:
        raise DeviceError(
            "this process was forked after the SYCL runtime started, and the runtime's threads do "
            'not survive a fork. Use multiprocessing.get_context("spawn") or "forkserver".'
        )

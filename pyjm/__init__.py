"""SYCL's joint_matrix from Python.

Names are imported when first used, so that validation loads neither NumPy nor the SYCL runtime.
"""

import importlib as _importlib
import typing as _typing

from pyjm import _checkout
from pyjm._oneapi import forks as _forks
from pyjm._oneapi import installation as _installation

if _typing.TYPE_CHECKING:
    from pyjm._arrays.array import Array as Array
    from pyjm._arrays.check import check_array as check_array
    from pyjm._arrays.creation import asarray as asarray
    from pyjm._arrays.creation import empty as empty
    from pyjm._arrays.packed import Packed as Packed
    from pyjm._arrays.packing import pack as pack
    from pyjm._arrays.packing import unpack as unpack
    from pyjm._arrays.subarrays import Subarrays as Subarrays
    from pyjm._arrays.subarrays import subarrays as subarrays
    from pyjm._devices.target import Target as Target
    from pyjm._errors import CompileError as CompileError
    from pyjm._errors import DeviceError as DeviceError
    from pyjm._kernel.arguments import LocalMemory as LocalMemory
    from pyjm._kernel.kernel import Kernel as Kernel
    from pyjm._matmul.matmul import matmul as matmul
    from pyjm._matmul.ragged import ragged_matmul as ragged_matmul
    from pyjm._rules.check import check as check
    from pyjm._rules.check import padded_stride as padded_stride
    from pyjm._rules.verdict import Finding as Finding
    from pyjm._rules.verdict import RestrictionError as RestrictionError
    from pyjm._rules.verdict import RestrictionWarning as RestrictionWarning
    from pyjm._rules.verdict import Verdict as Verdict
    from pyjm._sanitizer.build_flags import get_include as get_include
    from pyjm._scan.group_scan import GroupScan as GroupScan
    from pyjm._scan.group_scan import group_scan as group_scan
    from pyjm._scan.scan import scan as scan
    from pyjm._tiles.compute import joint_matrix_copy as joint_matrix_copy
    from pyjm._tiles.compute import joint_matrix_fill as joint_matrix_fill
    from pyjm._tiles.compute import joint_matrix_mad as joint_matrix_mad
    from pyjm._tiles.memory import joint_matrix_load as joint_matrix_load
    from pyjm._tiles.memory import joint_matrix_store as joint_matrix_store
    from pyjm._tiles.tile import Tile as Tile

_EXPORTS = {
    "_arrays.array": ["Array"],
    "_arrays.check": ["check_array"],
    "_arrays.creation": ["asarray", "empty"],
    "_arrays.packed": ["Packed"],
    "_arrays.packing": ["pack", "unpack"],
    "_arrays.subarrays": ["Subarrays", "subarrays"],
    "_kernel.arguments": ["LocalMemory"],
    "_sanitizer.build_flags": ["get_include"],
    "_kernel.kernel": ["Kernel"],
    "_errors": ["CompileError", "DeviceError"],
    "_scan.group_scan": ["GroupScan", "group_scan"],
    "_matmul.matmul": ["matmul"],
    "_matmul.ragged": ["ragged_matmul"],
    "_scan.scan": ["scan"],
    "_rules.check": ["check", "padded_stride"],
    "_rules.verdict": ["Finding", "RestrictionError", "RestrictionWarning", "Verdict"],
    "_devices.target": ["Target"],
    "_tiles.compute": ["joint_matrix_copy", "joint_matrix_fill", "joint_matrix_mad"],
    "_tiles.memory": ["joint_matrix_load", "joint_matrix_store"],
    "_tiles.tile": ["Tile"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)
__version__ = "0.1.0"

if not _typing.TYPE_CHECKING:  # a checker that saw __getattr__ would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pyjm' has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(f"pyjm.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


_installation.expose_cpu_device()
_forks.watch()
_checkout.defer_to_installed_package()

"""What a conformance case is written with: pyjm's own cases, and yours.

A case is a pytest function that runs a SYCL kernel and judges its result. Run it with `pytest` or
with `pyjm conform FILE.py`. docs/writing-cases.md shows one.
"""

from pyjm._testing.buffer import Buffer
from pyjm._testing.cases import Case, for_each, rule
from pyjm._testing.compare import assert_tile_equal
from pyjm._testing.device import Device
from pyjm._testing.failures import KnownFault, Mismatch, Unsupported, by_interpretation
from pyjm._testing.kernels import KernelSource, mad_call, tile_call

__all__ = [
    "Buffer",
    "Case",
    "Device",
    "KernelSource",
    "KnownFault",
    "Mismatch",
    "Unsupported",
    "assert_tile_equal",
    "by_interpretation",
    "for_each",
    "mad_call",
    "rule",
    "tile_call",
]

"""Proof that a kernel ran: the host's side of suite/receipt.hpp.

Some cases expect memory to stay as it was, and a launch that did nothing would give them that.
"""

import secrets
from collections.abc import Sequence
from math import prod

import numpy as np

from pyjm._devices.loading import DeviceKernel
from pyjm._devices.memory import DeviceBuffer
from pyjm._oneapi.libraries import dpctl

from ..case import Argument
from ..harness.cxx import entry_point

# It does nothing but sign. If even it fails, the fault is in no particular kernel.
EMPTY_KERNEL = entry_point("empty", "", "", size=0, includes=())


class DidNotRun(Exception):
    """A launch reported no error, but its work-items did not all sign the receipt.

    It is no Mismatch, so that no case can take it for a result.
    """


class ProvenKernel:
    """A kernel from `entry_point`. A launch returns only if every work-item reached its end."""

    def __init__(self, kernel: DeviceKernel) -> None:
        self._kernel = kernel
        self.launches = 0  # the proven ones

    def launch(
        self,
        queue: dpctl.SyclQueue,
        global_range: Sequence[int],
        local_range: Sequence[int],
        arguments: Sequence[Argument],
    ) -> None:
        # The token is never 0, which is what stays here if the copy back does nothing either.
        signatures = np.zeros(prod(global_range), np.uint64)
        token = np.uint64(secrets.randbits(64) | 1)
        receipt = DeviceBuffer(queue, signatures.nbytes)
        self._kernel.launch(
            queue, global_range, local_range, [*arguments, receipt.pointer, token.tobytes()]
        )
        receipt.read(signatures)
        if (signed := np.count_nonzero(signatures == token)) < signatures.size:
            raise DidNotRun(
                f"the kernel did not run: its launch reported no error, but {signed} of "
                f"{signatures.size} work-items left their mark in memory"
            )
        self.launches += 1

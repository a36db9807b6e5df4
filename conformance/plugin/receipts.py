"""Proof that a kernel ran.

Some cases expect memory to stay as it was, and a launch that did nothing would give them that. So
the last statement of each work-item signs a receipt: it writes a token to a slot of its own. The
token is drawn anew for each launch, so neither stale memory nor an earlier launch can stand in.
"""

import secrets
from collections.abc import Sequence
from math import prod

import numpy as np

from pyjm._devices.loading import DeviceKernel
from pyjm._devices.memory import DeviceBuffer
from pyjm._oneapi.libraries import dpctl
from pyjm._testing.arguments import DriverArgument
from pyjm._testing.kernels import KernelSource

# It does nothing but sign. If even it fails, the fault is in no particular kernel.
EMPTY_KERNEL = KernelSource("empty", "", "", includes=())


class DidNotRun(Exception):
    """A launch reported no error, but its work-items did not all sign the receipt.

    It is no Mismatch, so that no case can take it for a result.
    """


def definition_of(kernel: KernelSource) -> str:
    """The kernel's C++, with two more parameters for the receipt."""
    own = f"{kernel.parameters}\n  , " if kernel.parameters.strip() else ""  # after any comment
    item = f"pyjm::kernels::this_item<{kernel.dimensions}>()"
    return (
        f"PYJM_KERNEL({kernel.dimensions}) {kernel.name}("
        f"{own}std::uint64_t *pyjm_receipt, std::uint64_t pyjm_token) {{\n"
        f"  {kernel.body}\n"
        f"  pyjm_receipt[{item}.get_global_linear_id()] = pyjm_token;\n"
        "}\n"
    )


def launch_with_receipt(
    kernel: DeviceKernel,
    queue: dpctl.SyclQueue,
    global_range: Sequence[int],
    local_range: Sequence[int],
    arguments: Sequence[DriverArgument],
) -> None:
    """Raises DidNotRun unless every work-item reached the kernel's end."""
    # The token is never 0, which is what stays here if the copy back does nothing either.
    signatures = np.zeros(prod(global_range), np.uint64)
    token = np.uint64(secrets.randbits(64) | 1)
    receipt = DeviceBuffer(queue, signatures.nbytes)
    kernel.launch(queue, global_range, local_range, [*arguments, receipt.pointer, token.tobytes()])
    receipt.read(signatures)
    if (signed := np.count_nonzero(signatures == token)) < signatures.size:
        raise DidNotRun(
            f"the kernel did not run: its launch reported no error, but {signed} of "
            f"{signatures.size} work-items left their mark in memory"
        )

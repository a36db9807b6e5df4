"""Kernels that the native compiler is known not to build."""

from pyjm._restrictions.gaps import find_gap
from pyjm._restrictions.operation import TileOperation

from ..case import KernelSource
from .plan import Settings

_BLOCK_2D = 3


def known_gap(kernel: KernelSource | None, settings: Settings) -> str | None:
    if kernel is None or settings.backend != "native":
        return None
    gap = find_gap(settings.arch, kernel.operations)
    return f"{gap.what} ({gap.compiler}: {gap.message})" if gap else None


def is_switched_off(kernel: KernelSource | None, settings: Settings) -> bool:
    """Without 2D block messages, the driver has no checked access and no prefetch by design."""
    if kernel is None or settings.backend != "native":
        return False
    return settings.load_store_opt not in (None, _BLOCK_2D) and any(
        isinstance(operation, TileOperation)
        and (operation.kind == "prefetch" or operation.form == "checked")
        and operation.kind != "fill"
        for operation in kernel.operations
    )

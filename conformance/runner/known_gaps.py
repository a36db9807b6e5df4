"""Kernels that the native compiler is known not to build."""

from pyjm._restrictions.gaps import find_gap
from pyjm._restrictions.operation import TileOperation

from ..case import KernelSource
from .plan import Settings


def known_gap(
    kernel: KernelSource | None, settings: Settings, *, ran_wrongly: bool = False
) -> str | None:
    """That a kernel was not expected to build is no excuse for what it does once it has."""
    if kernel is None or settings.backend != "native":
        return None
    gap = find_gap(settings.arch, kernel.operations, only_silent=ran_wrongly)
    return f"{gap.what} ({gap.compiler}: {gap.message})" if gap else None


def is_switched_off(kernel: KernelSource | None, settings: Settings) -> bool:
    """Without 2D block messages, the driver has no checked access and no prefetch by design."""
    if kernel is None or settings.backend != "native":
        return False
    return not settings.allows_block_io and any(
        isinstance(operation, TileOperation)
        and (operation.kind == "prefetch" or operation.form == "checked")
        and operation.kind != "fill"
        for operation in kernel.operations
    )

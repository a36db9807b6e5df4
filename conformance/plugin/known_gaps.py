"""Kernels that the native compiler is known not to build."""

from pyjm._hardware.gaps import Gap, find_gaps
from pyjm._hardware.operation import TileOperation

from ..case import KernelSource
from ..reports.model import SUCCESSES, Record
from .plan import Settings


def gaps_of_kernel(kernel: KernelSource | None, settings: Settings) -> list[Gap]:
    if kernel is None or settings.backend != "native":
        return []
    return find_gaps(settings.arch, kernel.operations)


def excused_by_gap(record: Record, kernel: KernelSource | None, settings: Settings) -> Record:
    """An xfail if it failed as one of the kernel's gaps describes, and an xpass if it succeeded."""
    for gap in gaps_of_kernel(kernel, settings):
        if record.outcome in SUCCESSES or _describes(gap, record):
            return record.excused("gap", f"{gap.what} ({gap.compiler}: {gap.message})")
    return record


def _describes(gap: Gap, failure: Record) -> bool:
    if failure.stage == "build" and failure.outcome != "timeout":
        return gap.explains(f"{failure.message}\n{failure.log}")
    return gap.is_silent and failure.stage in ("launch", "result")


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

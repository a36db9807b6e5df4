"""Kernels that the native compiler is known not to build."""

from pyjm._devices.backends import BACKENDS
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import Operation, TileOperation
from pyjm._hardware.vocabulary import Form, Kind
from pyjm._testing.kernels import KernelSource

from ..reports.model import SUCCESSES, Record
from .plan import Settings


def gaps_of_kernel(kernel: KernelSource | None, settings: Settings) -> list[Gap]:
    if kernel is None:
        return []
    return BACKENDS[settings.backend].gaps(settings.arch, kernel.calls)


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
    if kernel is None or settings.allows_block_io:
        return False
    uses_engine = BACKENDS[settings.backend].uses_matrix_engine
    return uses_engine and any(map(_needs_block_io, kernel.calls))


def _needs_block_io(operation: Operation) -> bool:
    if not isinstance(operation, TileOperation) or operation.kind == Kind.FILL:
        return False
    return operation.kind == Kind.PREFETCH or operation.form == Form.CHECKED

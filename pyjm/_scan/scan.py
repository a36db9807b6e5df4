"""pyjm.scan."""

import struct
from functools import lru_cache
from typing import Any

import numpy as np

from pyjm._arguments import flag, integer
from pyjm._arithmetic import divide_up, round_up
from pyjm._arrays.batches import batch_matrices, merge_axes
from pyjm._arrays.interop import as_view
from pyjm._arrays.output import Output
from pyjm._arrays.scalars import scalar
from pyjm._arrays.subarrays import normalize_axes
from pyjm._arrays.transfer import allocate_scratch, device_accessible
from pyjm._arrays.view import View
from pyjm._compiler.source import Source
from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target
from pyjm._scan.operators import operator_named

_LANES = 16
_PIECES_PER_CORE = 8
_SHORTEST_PIECE = 1 << 14  # below this, a second pass costs more than another core gains


def scan(
    x: object,
    op: str = "plus",
    *,
    axis: int = -1,
    inclusive: bool = True,
    init: float | None = None,
    out: object = None,
    target: Target | None = None,
) -> Any:
    """The running `op` of `x` along an axis, in `x`'s type. `out=x` scans in place.

    `init` comes before the first element. An exclusive scan without one starts from the identity.
    """
    view, operator = as_view(x, "x"), operator_named(op)
    cxx_type = operator.cxx_type(view.dtype)
    (axis,) = normalize_axes(integer("axis", axis), view.ndim)
    first = operator.identity(view.dtype) if init is None else scalar("init", init, view.dtype)
    settings = struct.pack("q8s", not flag("inclusive", inclusive), first.tobytes())
    output = Output(out)
    result, target = output.open(view.shape, view.dtype, {"x": view}, target, may_replace=view)
    if view.size:
        order = [*(other for other in range(view.ndim) if other != axis), axis]
        lines = [each.transposed(order) for each in (device_accessible(view, target), result)]
        _scan_lines(lines, scan_source(cxx_type, operator.name), settings, target)
    return output.close()


@lru_cache(maxsize=64)
def scan_source(cxx_type: str, operator: str) -> Source:
    # On 0 and 1 these are the same, and a sub-group has no bool in its registers.
    functor = f"sycl::{operator.replace('logical', 'bit')}<>"
    body = "\n".join(
        f"PYJM_KERNEL(1) {step}_{stride}(pyjm::kernels::scan_problem<{cxx_type}> p) "
        f"{{ pyjm::kernels::{step}_pieces<{functor}, {int(stride == 'contiguous')}>(p); }}"
        for step in ("total", "scan")
        for stride in ("contiguous", "strided")
    )
    return PORTABLE.source(
        body, arch="pvc", includes=["scan/along_lines.hpp"], sub_group_size=_LANES
    )


def _scan_lines(views: list[View], source: Source, settings: bytes, target: Target) -> None:
    views = merge_axes(views, kept=1)
    if views[0].ndim == 1:
        views = [view.with_new_axis(0) for view in views]
    outer, inner, batched = batch_matrices(views, target)
    rows, length = views[0].shape[-2:]
    lines = outer * inner * rows

    wanted = _PIECES_PER_CORE * target.device.max_compute_units
    share = divide_up(length, divide_up(wanted, lines))
    piece_length = max(round_up(share, _LANES), _SHORTEST_PIECE)
    pieces = divide_up(length, piece_length)
    totals = allocate_scratch((lines * pieces if pieces > 1 else 1,), np.dtype(np.uint64), target)
    numbers = struct.pack("Q6q", totals.pointer, outer, inner, rows, length, piece_length, pieces)
    problem = b"".join([*(bytes(view.as_struct()) for view in batched), numbers, settings])

    stride = "contiguous" if all(view.strides[-1] == 1 for view in views) else "strided"
    items = min(lines * pieces, wanted) * _LANES
    for step in ("total", "scan") if pieces > 1 else ("scan",):
        kernel = load_kernel(source, f"{step}_{stride}", target.queue)
        kernel.launch(target.queue, [items], [_LANES], [problem])

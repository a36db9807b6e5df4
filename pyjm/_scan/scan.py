"""pyjm.scan."""

from typing import Any

from pyjm._arguments import flag, integer
from pyjm._arrays.interop import as_view
from pyjm._arrays.output import Output
from pyjm._arrays.scalars import scalar
from pyjm._arrays.subarrays import normalize_axes
from pyjm._devices.target import Target
from pyjm._scan.launch import Scan, run_scan
from pyjm._scan.operators import operator_named


def scan(
    x: object,
    op: str = "plus",
    *,
    axis: int = -1,
    inclusive: bool = True,
    init: float | None = None,
    out: object = None,
    target: Target | None = None,
    like: object = None,
) -> Any:
    """The running `op` of `x` along an axis, in `x`'s type. `out=x` scans in place.

    `init` comes before the first element. An exclusive scan without one starts from the identity.
    With `like`, the result has that array's library and device.
    """
    view, operator = as_view(x, "x"), operator_named(op)
    cxx_type = operator.cxx_type(view.dtype, x)
    (axis,) = normalize_axes(integer("axis", axis), view.ndim)
    first = operator.identity(view.dtype) if init is None else scalar("init", init, view.dtype)
    is_exclusive = not flag("inclusive", inclusive)
    output = Output(out, like)
    result, target = output.open(view.shape, view.dtype, {"x": view}, target, may_replace=view)
    if view.size:
        request = Scan(view, result, axis, cxx_type, operator.name, first.tobytes(), is_exclusive)
        run_scan(request, target)
    return output.close()

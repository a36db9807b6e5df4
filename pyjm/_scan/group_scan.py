"""pyjm.group_scan. pyjm/scan.hpp explains why results are stored by group and local ID."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._arguments import flag, integers, one_of, optional_integer
from pyjm._arrays.copy import download
from pyjm._arrays.interop import as_view
from pyjm._arrays.scalars import scalar
from pyjm._arrays.transfer import download_span, upload
from pyjm._arrays.view import Shape
from pyjm._compiler.source import Source
from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target, resolve_target
from pyjm._errors import DeviceError
from pyjm._scan.operators import operator_named
from pyjm._wording import digits

_SCOPES = {"sub_group": "this_sub_group()", "work_group": "this_item<{}>().get_group()"}
_MOST_ITEMS = _cxx_rules.MAX_INDEX  # DPC++ assumes that IDs fit in an int


@dataclass(frozen=True, eq=False)
class GroupScan:
    """A row for each group, ordered by work-group linear ID and then by reported sub-group ID."""

    values: NDArray[Any]  # [group, local ID]; 0 past the group's size
    global_ids: NDArray[np.int64]  # [group, local ID]: the linear index into x; -1 past its size
    sizes: NDArray[np.int64]  # [group]


def group_scan(
    x: object,
    op: str = "plus",
    *,
    local_range: int | Sequence[int],
    scope: str = "sub_group",
    sub_group_size: int | None = None,
    inclusive: bool = True,
    init: float | None = None,
    joint: bool = False,
    target: Target | None = None,
) -> GroupScan:
    """Runs the device's own scan over each group of a launch whose global range is `x.shape`.

    With `joint`, `x` is (length,) or (work-groups, length), and each group of a work-group scans
    that work-group's whole row; the results are then indexed by position in the row.
    """
    view, operator = as_view(x, "x"), operator_named(op)
    cxx_type = operator.cxx_type(view.dtype)
    if view.dtype.name == "bfloat16":
        raise TypeError("x has dtype bfloat16, which SYCL's group scans lack. Use pyjm.scan.")
    scope = one_of("scope", scope, _SCOPES)
    start = np.zeros((), view.dtype) if init is None else scalar("init", init, view.dtype)
    target = resolve_target(target, {"x": view.queue})
    local, lanes = integers("local_range", local_range), _lanes(sub_group_size, target)
    work_groups = _work_groups(view.shape, local, flag("joint", joint), target)
    length = view.shape[-1] if joint else 0
    if length > math.prod(local) and scope == "work_group" and lanes >= 32 and target.device.is_cpu:
        raise DeviceError(
            f"at sub_group_size {lanes}, Intel's CPU driver gets a work-group's joint scan wrong "
            "when the range is longer than the group. Use a sub_group_size of 16."
        )
    mode = struct.pack("3q", not flag("inclusive", inclusive), init is not None, length)

    source = group_scan_source(cxx_type, operator.name, len(local), lanes)
    kernel = load_kernel(source, f"{scope}_{'range' if joint else 'items'}", target.queue)
    global_range = (work_groups * local[0], *local[1:]) if joint else view.shape
    elements = np.ascontiguousarray(download(view))
    if elements.dtype == np.bool_:  # NumPy takes any byte but 0 as true, and the kernel only 1
        elements = elements.view(np.uint8) != 0
    inputs = [upload(values, target.queue) for values in (elements, start)]

    def launch(table: bytes) -> None:
        kernel.launch(
            target.queue, global_range, local, [*(v.pointer for v in inputs), table, mode]
        )

    values, ids, claims, sizes = _fill_table(launch, view.dtype, work_groups, target)
    groups = np.flatnonzero(sizes)
    if joint:
        first = groups // (len(sizes) // work_groups) * length
        ids = first[:, None] + np.arange(length)
        return GroupScan(values[groups], ids, np.full(len(groups), length))
    if not np.array_equal(claims, np.arange(claims.shape[1]) < sizes[:, None]):
        raise DeviceError(
            f"{target.device.name} reported group and local IDs that do not give each work-item a "
            "slot of its own. That is a fault in its driver."
        )
    return GroupScan(
        values[groups], np.where(claims, ids, -1)[groups], sizes[groups].astype(np.int64)
    )


def group_scan_source(cxx_type: str, operator: str, dimensions: int, lanes: int) -> Source:
    # Intel's CPU driver cannot build a work-group's logical scan. On 0 and 1, these are the same.
    if cxx_type == "bool":
        cxx_type, operator = "std::uint8_t", operator.replace("logical", "bit")
    body = "\n".join(
        f"PYJM_KERNEL({dimensions}) {scope}_{over}(const T *x, const T *init, "
        "pyjm::scan_table<T> table, group_scan_mode mode) "
        f"{{ scan_{over}<{dimensions}, sycl::{operator}<T>>({group.format(dimensions)}, x, init, "
        "table, mode); }"
        for scope, group in _SCOPES.items()
        for over in ("items", "range")
    )
    return PORTABLE.source(
        f"using namespace pyjm::kernels;\nusing T = {cxx_type};\n{body}",
        arch="pvc",
        includes=["scan/group_scan.hpp"],
        sub_group_size=lanes,
    )


def _fill_table(
    launch: Callable[[bytes], None], dtype: np.dtype[Any], work_groups: int, target: Target
) -> list[NDArray[Any]]:
    """Launches with an empty table to learn its size from the device, and then with a real one."""
    per_work_group = slots = 0
    for _ in range(2):
        rows = work_groups * per_work_group
        arrays: list[NDArray[Any]] = [
            np.zeros((rows, slots), each) for each in (dtype, np.int64, np.uint32)
        ]
        arrays += [np.zeros(rows, np.uint32), np.zeros(2, np.uint32)]
        views = [upload(array, target.queue) for array in arrays]
        launch(struct.pack("5Q2I", *(view.pointer for view in views), per_work_group, slots))
        *table, needed = map(download_span, views)
        if needed.tolist() == [per_work_group, slots]:
            return table
        per_work_group, slots = needed.tolist()
    raise DeviceError(f"{target.device.name} divided the same work-group differently in two runs.")


def _lanes(sub_group_size: object, target: Target) -> int:
    lanes, known = optional_integer("sub_group_size", sub_group_size), target.device.sub_group_sizes
    if lanes is not None and lanes not in known:
        raise ValueError(f"sub_group_size {digits(lanes)} is not one of the device's: {known}.")
    return lanes or 0


def _work_groups(shape: Shape, local: Shape, joint: bool, target: Target) -> int:
    most = target.device.max_work_group_size
    if not (1 <= len(local) <= 3 and min(local) >= 1 and math.prod(local) <= most):
        raise ValueError(
            f"local_range ({', '.join(map(digits, local))}) must have 1 to 3 positive sizes, and "
            f"at most {most} work-items."
        )
    if joint:
        fits, rule = len(shape) in (1, 2), "(length,) or (work-groups, length)"
        count = math.prod(shape[:-1])
    else:
        fits = len(shape) == len(local) and not any(map(int.__mod__, shape, local))
        rule = f"a multiple of local_range {local} in each dimension"
        count = math.prod(shape) // math.prod(local)
    if not fits or 0 in shape or max(math.prod(shape), count * math.prod(local)) > _MOST_ITEMS:
        raise ValueError(f"x has shape {shape}, but must be {rule}, with 1 to 2^31 - 1 elements.")
    return count

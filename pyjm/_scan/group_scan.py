"""pyjm.group_scan. pyjm/scan.hpp explains why results are stored by group and local ID."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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
from pyjm._compiler.structs import CxxStruct, Int64, Pointer, UInt32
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


class _CxxMode(CxxStruct, name="pyjm::kernels::group_scan_mode"):
    is_exclusive: Int64
    has_init: Int64
    length: Int64


class _CxxTable(CxxStruct, name="pyjm::scan_table"):
    values: Pointer
    global_ids: Pointer
    claims: Pointer
    sizes: Pointer
    needed: Pointer
    rows_per_work_group: UInt32
    slots_per_row: UInt32


class _Table(NamedTuple):
    """The arrays of `pyjm::scan_table`. A row whose size is 0 belongs to no group."""

    values: NDArray[Any]
    global_ids: NDArray[np.int64]
    claims: NDArray[np.uint32]
    sizes: NDArray[np.uint32]
    needed: NDArray[np.uint32]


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
    cxx_type = operator.cxx_type(view.dtype, x)
    if view.dtype.name == "bfloat16":
        raise TypeError("x has dtype bfloat16, which SYCL's group scans lack. Use pyjm.scan.")
    scope = one_of("scope", scope, _SCOPES)
    start = np.zeros((), view.dtype) if init is None else scalar("init", init, view.dtype)
    target = resolve_target(target, {"x": view.queue})
    local = integers("local_range", local_range)
    lanes = _checked_sub_group_size(sub_group_size, target)
    joint = flag("joint", joint)
    _require_valid_local_range(local, target)
    work_groups = _count_work_groups(view.shape, local, joint)
    length = view.shape[-1] if joint else 0
    if length > math.prod(local) and scope == "work_group" and lanes >= 32 and target.device.is_cpu:
        raise DeviceError(
            f"at sub_group_size {lanes}, Intel's CPU driver gets a work-group's joint scan wrong "
            "when the range is longer than the group. Use a sub_group_size of 16."
        )
    mode = _CxxMode(
        is_exclusive=not flag("inclusive", inclusive), has_init=init is not None, length=length
    )

    source = group_scan_source(cxx_type, operator.name, len(local), lanes)
    kernel = load_kernel(source, f"{scope}_{'range' if joint else 'items'}", target.queue)
    global_range = (work_groups * local[0], *local[1:]) if joint else view.shape
    elements = np.ascontiguousarray(download(view))
    if elements.dtype == np.bool_:  # NumPy takes any byte but 0 as true, and the kernel only 1
        elements = elements.view(np.uint8) != 0
    device_elements, device_start = upload(elements, target.queue), upload(start, target.queue)

    def launch(table: _CxxTable) -> None:
        pointers = [device_elements.pointer, device_start.pointer]
        kernel.launch(target.queue, global_range, local, [*pointers, bytes(table), bytes(mode)])

    table = _fill_table(launch, view.dtype, work_groups, target)
    return _joint_results(table, work_groups, length) if joint else _item_results(table, target)


def group_scan_source(cxx_type: str, operator: str, dimensions: int, lanes: int) -> Source:
    """Kernels named SCOPE_items, and SCOPE_range for the joint scans."""
    # Intel's CPU driver cannot build a work-group's logical scan. On 0 and 1, these are the same.
    if cxx_type == "bool":
        cxx_type, operator = "std::uint8_t", operator.replace("logical", "bit")
    lines = [
        _CxxMode.static_asserts(),
        _CxxTable.static_asserts(cxx_type),
        "using namespace pyjm::kernels;",
        f"using T = {cxx_type};",
        f"using Op = sycl::{operator}<T>;",
    ]
    parameters = "const T *x, const T *init, pyjm::scan_table<T> table, group_scan_mode mode"
    for scope, group in _SCOPES.items():
        for over in ("items", "range"):
            arguments = f"{group.format(dimensions)}, x, init, table, mode"
            call = f"scan_{over}<{dimensions}, Op>({arguments});"
            lines.append(f"PYJM_KERNEL({dimensions}) {scope}_{over}({parameters}) {{ {call} }}")
    return PORTABLE.source(
        "\n".join(lines), arch="pvc", includes=["scan/group_scan.hpp"], sub_group_size=lanes
    )


def _fill_table(
    launch: Callable[[_CxxTable], None], dtype: np.dtype[Any], work_groups: int, target: Target
) -> _Table:
    """Launches with an empty table to learn its size from the device, and then with a real one."""
    rows_per_work_group = slots = 0
    for _ in range(2):
        rows = work_groups * rows_per_work_group
        zeros = _Table(
            values=np.zeros((rows, slots), dtype),
            global_ids=np.zeros((rows, slots), np.int64),
            claims=np.zeros((rows, slots), np.uint32),
            sizes=np.zeros(rows, np.uint32),
            needed=np.zeros(2, np.uint32),
        )
        views = {name: upload(array, target.queue) for name, array in zeros._asdict().items()}
        pointers = {name: view.pointer for name, view in views.items()}
        launch(_CxxTable(**pointers, rows_per_work_group=rows_per_work_group, slots_per_row=slots))
        table = _Table(**{name: download_span(view) for name, view in views.items()})
        if table.needed.tolist() == [rows_per_work_group, slots]:
            return table
        rows_per_work_group, slots = table.needed.tolist()
    raise DeviceError(f"{target.device.name} divided the same work-group differently in two runs.")


def _item_results(table: _Table, target: Target) -> GroupScan:
    is_in_group = np.arange(table.claims.shape[1]) < table.sizes[:, None]
    if not np.array_equal(table.claims, is_in_group):
        raise DeviceError(
            f"{target.device.name} reported group and local IDs that do not give each work-item a "
            "slot of its own. That is a fault in its driver."
        )
    rows = np.flatnonzero(table.sizes)
    global_ids = np.where(is_in_group, table.global_ids, -1)
    return GroupScan(table.values[rows], global_ids[rows], table.sizes[rows].astype(np.int64))


def _joint_results(table: _Table, work_groups: int, length: int) -> GroupScan:
    rows = np.flatnonzero(table.sizes)
    work_group_of_row = rows // (len(table.sizes) // work_groups)
    global_ids = work_group_of_row[:, None] * length + np.arange(length)
    return GroupScan(table.values[rows], global_ids, np.full(len(rows), length))


def _checked_sub_group_size(sub_group_size: object, target: Target) -> int:
    """0 leaves the size to the driver."""
    lanes = optional_integer("sub_group_size", sub_group_size)
    known = target.device.sub_group_sizes
    if lanes is not None and lanes not in known:
        raise ValueError(f"sub_group_size {digits(lanes)} is not one of the device's: {known}.")
    return lanes or 0


def _require_valid_local_range(local: Shape, target: Target) -> None:
    most = target.device.max_work_group_size
    if not (1 <= len(local) <= 3 and min(local) >= 1 and math.prod(local) <= most):
        raise ValueError(
            f"local_range ({', '.join(map(digits, local))}) must have 1 to 3 positive sizes, and "
            f"at most {most} work-items."
        )


def _count_work_groups(shape: Shape, local: Shape, joint: bool) -> int:
    if joint:
        rule = "(length,) or (work-groups, length)"
        fits = len(shape) in (1, 2)
        count = math.prod(shape[:-1])
    else:
        rule = f"a multiple of local_range {local} in each dimension"
        fits = len(shape) == len(local) and all(
            size % local_size == 0 for size, local_size in zip(shape, local, strict=True)
        )
        count = math.prod(shape) // math.prod(local)
    elements, work_items = math.prod(shape), count * math.prod(local)
    if not fits or elements == 0 or max(elements, work_items) > _MOST_ITEMS:
        raise ValueError(f"x has shape {shape}, but must be {rule}, with 1 to 2^31 - 1 elements.")
    return count

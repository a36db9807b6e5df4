"""The device's own *_scan_over_group and joint_*_scan.

Each result is stored by its group and its local ID in that group, as <pyjm/scan.hpp> explains.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import prod

from .case import Case, Context, KnownFault, Mismatch, Unsupported
from .harness.scans import TYPES, ScanKernel, scan_inputs
from .oracle.elements import Array
from .oracle.scans import OPERATORS, Launch, Scan, Table, faults_of_joint, faults_over_group
from .sweeps.sweep import EmptyCell, Sweep

GROUPS_IGNORE_OPERATOR = (
    "How work-items form groups depends on neither operator nor type, so the sum of int32 alone "
    "is swept over dimensions and sub-group sizes."
)

_BROADCAST_FAULT = (
    "At sub-group size 32, Intel's CPU driver (2026.2, on AVX2) gives half of a work-group the "
    "wrong value in group_broadcast, which carries a joint scan from one stretch to the next."
)

# Local ranges, most of which no sub-group size divides, and the work-groups along each dimension.
_LOCAL_RANGES: dict[int, list[tuple[int, ...]]] = {
    1: [(1,), (5,), (12,), (64,), (100,), (256,)],
    2: [(4, 6), (2, 24), (8, 16)],
    3: [(2, 3, 4), (2, 2, 16), (3, 1, 40)],
}
_WORK_GROUPS = {1: (7,), 2: (2, 3), 3: (2, 3, 2)}

_QUICK = {
    *(("over", "sub_group", each, "int32") for each in ("plus", "minimum", "bit_xor")),
    *(("over", "work_group", each, "fp32") for each in ("multiplies", "maximum")),
    ("over", "work_group", "plus", "int32"),
    ("over", "sub_group", "logical_or", "bool"),
    ("joint", "sub_group", "plus", "int32"),
    ("joint", "work_group", "plus", "int32"),
}


def _types_for(operator: str) -> list[str]:
    kinds = {"logical": "b", "bit": "iu"}.get(operator.partition("_")[0], "iuf")
    return [name for name, (dtype, _) in TYPES.items() if dtype.kind in kinds]


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    pairs = [(operator, name) for operator in OPERATORS for name in _types_for(operator)]
    for (operator, name), call, scope, dimensions, size in product(
        pairs,
        ("over", "joint"),
        ("sub_group", "work_group"),
        _LOCAL_RANGES,
        sweep.engine.sub_group_sizes,
    ):
        cell = f"scan: {operator} {name}", f"{call} {scope} {dimensions}d sg{size}"
        is_usual = (dimensions, size) == (2, sweep.default_size)
        if not is_usual and (operator, name) != ("plus", "int32"):
            yield EmptyCell(cell, GROUPS_IGNORE_OPERATOR)
            continue
        is_quick = (call, scope, operator, name) in _QUICK and (
            is_usual or (call, scope) == ("over", "sub_group")
        )
        if is_quick or not sweep.quick:
            yield from _cases_of(ScanKernel(call, scope, operator, name, dimensions, size), cell)


def _cases_of(kernel: ScanKernel, cell: tuple[str, str]) -> Iterator[Case]:
    rule = "joint-scan" if kernel.call == "joint" else "scan-over-group"
    for local, kind, with_init in product(
        _LOCAL_RANGES[kernel.dimensions], ("inclusive", "exclusive"), (False, True)
    ):
        counts = zip(local, _WORK_GROUPS[kernel.dimensions], strict=True)
        launch = Launch(tuple(map(prod, counts)), local, kernel.scope)
        name = f"{kernel.stem}.{'x'.join(map(str, local))}.{kind}{'_init' * with_init}"
        run = partial(_run, kernel, launch, kind == "inclusive", with_init)
        yield Case(name, rule, cell, run, kernel.source)


def _run(
    kernel: ScanKernel, launch: Launch, inclusive: bool, with_init: bool, context: Context
) -> None:
    device, dtype = context.target.device, TYPES[kernel.type][0]
    if kernel.type == "fp16" and not device.has_aspect_fp16:
        raise Unsupported("the device has no fp16")
    if device.is_cpu and (kernel.scope, kernel.type) == ("work_group", "bool"):
        raise Unsupported("Intel's CPU driver (2026.2) builds no logical scan over a work-group")
    if launch.items > device.max_work_group_size:
        raise Unsupported(f"the device has no work-groups of {launch.items}")
    shapes: list[tuple[int, ...]] = [(prod(launch.global_range),)]
    if kernel.call == "joint":
        lengths = sorted({0, 1, launch.items - 1, launch.items, 2 * launch.items, 301})
        shapes = [(prod(launch.global_range) // launch.items, length) for length in lengths]
    find_faults = faults_of_joint if kernel.call == "joint" else faults_over_group
    known_faults: list[str] = []
    for shape in shapes:
        inputs, init = scan_inputs(context.rng, kernel.operator, dtype, prod(shape))
        inputs = inputs.reshape(shape)
        scan = Scan(kernel.operator, inclusive, init if with_init else None)
        table = kernel.run(context, launch, scan, inputs)
        if faults := list(islice(find_faults(launch, scan, inputs, table), 3)):
            has_whole_sub_groups = kernel.size == 32 and launch.local_range[-1] % 32 == 0
            broadcasts = (kernel.call, kernel.scope) == ("joint", "work_group")
            is_affected = device.is_cpu and broadcasts and has_whole_sub_groups
            if not (is_affected and _is_right_but_for_carries(launch, scan, inputs, table)):
                raise Mismatch("; ".join(faults))
            known_faults = known_faults or faults
    if known_faults:
        raise KnownFault("; ".join(known_faults), _BROADCAST_FAULT)


def _is_right_but_for_carries(launch: Launch, scan: Scan, ranges: Array, table: Table) -> bool:
    """A carry reaches only the results after the first stretch, which has one for each item."""
    mended = table.values.copy()
    carried = slice(launch.items, ranges.shape[1])
    for work_group, values in enumerate(ranges):
        mended[work_group, 0, carried] = scan.of(values)[carried]
    return not any(faults_of_joint(launch, scan, ranges, replace(table, values=mended)))

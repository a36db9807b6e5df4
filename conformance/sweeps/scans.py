"""The cases of group scans: each operator and type, over work-groups of many shapes."""

from collections.abc import Iterator
from itertools import product
from math import prod

from pyjm.testing import Case

from ..harness.scans import TYPES, ScanKernel
from ..oracle.scans import OPERATORS, Launch
from .sweep import EmptyCell, Entries, Sweep, over_sweep

GROUPS_IGNORE_OPERATOR = (
    "How work-items form groups depends on neither operator nor type, so the sum of int32 alone "
    "is swept over dimensions and sub-group sizes."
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


@over_sweep
def scans(sweep: Sweep) -> Entries:
    pairs = [(operator, name) for operator in OPERATORS for name in _types_for(operator)]
    for (operator, name), call, scope, dimensions, size in product(
        pairs,
        ("over", "joint"),
        ("sub_group", "work_group"),
        _LOCAL_RANGES,
        sweep.engine.sub_group_sizes,
    ):
        cell = f"scan: {operator} {name}", f"{call} {scope} {dimensions}d sg{size}"
        is_usual = (dimensions, size) == (2, sweep.default_sub_group_size)
        if not is_usual and (operator, name) != ("plus", "int32"):
            yield EmptyCell(cell, GROUPS_IGNORE_OPERATOR)
            continue
        is_quick = (call, scope, operator, name) in _QUICK and (
            is_usual or (call, scope) == ("over", "sub_group")
        )
        if is_quick or not sweep.quick:
            yield from _cases_of(ScanKernel(call, scope, operator, name, dimensions, size), cell)


def _cases_of(scanner: ScanKernel, cell: tuple[str, str]) -> Iterator[Case]:
    for local_range, kind, has_init in product(
        _LOCAL_RANGES[scanner.dimensions], ("inclusive", "exclusive"), (False, True)
    ):
        global_range = map(prod, zip(local_range, _WORK_GROUPS[scanner.dimensions], strict=True))
        launch = Launch(tuple(global_range), local_range, scanner.scope)
        shape, ending = "x".join(map(str, local_range)), "_init" if has_init else ""
        yield Case(
            f"{scanner.id_prefix}.{shape}.{kind}{ending}",
            {
                "scanner": scanner,
                "launch": launch,
                "inclusive": kind == "inclusive",
                "has_init": has_init,
            },
            kernel=scanner.source,
            rule="joint-scan" if scanner.call == "joint" else "scan-over-group",
            cell=cell,
        )

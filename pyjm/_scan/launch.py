"""The source and the arguments of pyjm.scan's kernels, and their launches."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyjm._arrays.address import CxxBatchedView
from pyjm._arrays.batches import batch_matrices
from pyjm._arrays.transfer import allocate_scratch, device_accessible
from pyjm._arrays.view import View
from pyjm._compiler.source import Source
from pyjm._compiler.structs import AnyScalar, CxxStruct, Int64, Pointer
from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target
from pyjm._scan.plan import LANES, as_lines, most_strip_lines, plan_scan

_WIDEST_TOTAL = np.dtype(np.uint64)


class Scan(NamedTuple):
    input: View
    output: View
    axis: int
    cxx_type: str
    operator: str
    first: bytes  # `init`, or the operator's identity
    is_exclusive: bool


class _CxxScanProblem(CxxStruct, name="pyjm::kernels::scan_problem"):
    input: CxxBatchedView
    output: CxxBatchedView
    totals: Pointer
    outer_count: Int64
    inner_count: Int64
    lines: Int64
    length: Int64
    strip_lines: Int64
    piece_length: Int64
    pieces: Int64
    is_exclusive: Int64
    first: AnyScalar


def run_scan(scan: Scan, target: Target) -> None:
    views = as_lines([device_accessible(scan.input, target), scan.output], scan.axis)
    plan = plan_scan(views, target.device)
    outer_count, inner_count, (input, output) = batch_matrices(views, target)
    lines, length = views[0].shape[-2:]
    totals = allocate_scratch((max(plan.totals, 1),), _WIDEST_TOTAL, target)
    problem = _CxxScanProblem(
        input=input.as_struct(),
        output=output.as_struct(),
        totals=totals.pointer,
        outer_count=outer_count,
        inner_count=inner_count,
        lines=lines,
        length=length,
        strip_lines=plan.strip_lines,
        piece_length=plan.piece_length,
        pieces=plan.pieces,
        is_exclusive=scan.is_exclusive,
        first=scan.first,
    )
    source = scan_source(scan.cxx_type, scan.operator, most_strip_lines(target.device))
    for step in ("total", "scan") if plan.pieces > 1 else ("scan",):
        kernel = load_kernel(source, f"{step}_{plan.direction}_{plan.access}", target.queue)
        kernel.launch(target.queue, [plan.work_groups * LANES], [LANES], [bytes(problem)])


@lru_cache(maxsize=64)
def scan_source(cxx_type: str, operator: str, most_lines: int = LANES) -> Source:
    """Kernels named STEP_DIRECTION_ACCESS, such as scan_along_contiguous."""
    lines = [
        _CxxScanProblem.static_asserts(cxx_type),
        "using namespace pyjm::kernels;",
        f"using T = {cxx_type};",
        # A sub-group has no bool in its registers, and on 0 and 1 the operators are the same.
        f"using Op = sycl::{operator.replace('logical', 'bit')}<>;",
    ]
    scanners = {
        "along_contiguous": "along_lines<T, Op, true>",
        "along_strided": "along_lines<T, Op, false>",
        "across_contiguous": f"across_lines<T, Op, true, {most_lines}>",
        "across_strided": f"across_lines<T, Op, false, {most_lines}>",
    }
    for name, scanner in scanners.items():
        for step in ("total", "scan"):
            call = f"{step}_pieces<{scanner}>(p);"
            lines.append(f"PYJM_KERNEL(1) {step}_{name}(scan_problem<T> p) {{ {call} }}")
    return PORTABLE.source(
        "\n".join(lines),
        arch="pvc",
        includes=["scan/along_lines.hpp", "scan/across_lines.hpp"],
        sub_group_size=LANES,
    )

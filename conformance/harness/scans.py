"""A scan kernel, its inputs, and the table that it fills."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ..case import Context, KernelSource, Mismatch
from ..oracle.elements import Array
from ..oracle.scans import Launch, Scan, Table
from .cxx import entry_point
from .memory import download, upload

TYPES: dict[str, tuple[np.dtype[Any], str]] = {
    "int32": (np.dtype(np.int32), "std::int32_t"),
    "uint8": (np.dtype(np.uint8), "std::uint8_t"),
    "int64": (np.dtype(np.int64), "std::int64_t"),
    "fp32": (np.dtype(np.float32), "float"),
    "fp16": (np.dtype(np.float16), "sycl::half"),
    "bool": (np.dtype(np.bool_), "bool"),
}

_GUARD_SLOTS = 8


@dataclass(frozen=True)
class ScanKernel:
    call: str  # over, joint
    scope: str  # sub_group, work_group
    operator: str
    type: str
    dimensions: int
    size: int

    @cached_property
    def stem(self) -> str:
        return (
            f"scan.{self.call}.{self.scope}.{self.operator}.{self.type}."
            f"{self.dimensions}d.sg{self.size}"
        )

    @cached_property
    def source(self) -> KernelSource:
        value = TYPES[self.type][1]
        parameters = (
            f"const {value} *input, const {value} *init, {value} *values, std::int64_t *ids, "
            "std::uint32_t *claims, std::uint32_t *sizes, std::uint32_t *needed, "
            "std::uint32_t rows, std::uint32_t slots, pyjm::kernels::group_scan_mode mode"
        )
        group = "this_sub_group()"
        if self.scope == "work_group":
            group = f"this_item<{self.dimensions}>().get_group()"
        body = (
            f"pyjm::kernels::scan_{'items' if self.call == 'over' else 'range'}"
            f"<{self.dimensions}, sycl::{self.operator}<{value}>, {value}>(pyjm::kernels::{group}, "
            "input, init, {values, ids, claims, sizes, needed, rows, slots}, mode)"
        )
        includes = ("scan/group_scan.hpp",)
        return entry_point(self.stem, parameters, body, self.size, (), includes, self.dimensions)

    def run(self, context: Context, launch: Launch, scan: Scan, inputs: Array) -> Table:
        """`inputs` has a value for each work-item, or for a joint scan a row a work-group."""
        queue = context.target.queue
        # There is room for the worst partition that SYCL allows: one work-item in each sub-group.
        rows, slots = (launch.items, self.size) if self.scope == "sub_group" else (1, launch.items)
        length = inputs.shape[1] if self.call == "joint" else 0
        slots = length + _GUARD_SLOTS if self.call == "joint" else slots
        shape = prod(launch.global_range) // launch.items, rows, slots
        zeros = [np.zeros(shape, dtype) for dtype in (inputs.dtype, np.int64, np.uint32)]
        zeros += [np.zeros(shape[:2], np.uint32), np.zeros(2, np.uint32)]
        init = np.array([0 if scan.init is None else scan.init], inputs.dtype)
        buffers = [upload(queue, each) for each in (inputs, init, *zeros)]
        mode = np.array([not scan.inclusive, scan.init is not None, length], np.int64)
        values = [np.uint32(rows).tobytes(), np.uint32(slots).tobytes(), mode.tobytes()]
        pointers = [buffer.pointer for buffer in buffers]
        context.kernel.launch(queue, launch.global_range, launch.local_range, [*pointers, *values])
        *table, needed = map(download, buffers[2:], zeros)
        if needed[0] > rows or needed[1] > slots:
            raise Mismatch(
                f"the IDs reach group {needed[0] - 1} and slot {needed[1] - 1}, in a work-group of "
                f"{launch.items} with sub-groups of at most {self.size}"
            )
        return Table(*table)


def scan_inputs(
    rng: np.random.Generator, operator: str, dtype: np.dtype[Any], count: int
) -> tuple[Array, Any]:
    """Values whose scan is exact in any order and keeps changing, and an `init` that shows."""
    lowest = 0 if dtype.kind == "u" else -1
    values: Array
    rare = rng.random(count) < 0.1
    if operator == "plus":
        scale = 2**33 + 1 if dtype.itemsize == 8 else 1
        values, init = rng.integers(3 * lowest, 4, count) * scale, 100
    elif operator == "multiplies":
        values, init = rng.choice((1, lowest or 3), count), 5
        values[rng.choice(count, min(count, 6), replace=False)] *= 2
    elif operator in ("minimum", "maximum"):
        rising = np.arange(count) % 100 + rng.integers(20, size=count)
        values, init = (rising if operator == "maximum" else 120 - rising) + 60 * lowest, 30
    elif dtype.kind == "b":
        values, init = rare ^ (operator == "logical_and"), operator == "logical_or"
    else:
        one_bit = np.int64(1) << rng.integers(8 * dtype.itemsize, size=count)
        values, init = ~one_bit if operator == "bit_and" else one_bit, 0x55
    return values.astype(dtype), init

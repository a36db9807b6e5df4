"""A scan kernel, its inputs, and the table that it fills."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyjm.testing import Device, KernelSource, Mismatch

from ..oracle.elements import Array
from ..oracle.scans import Launch, Scan, Table
from .cxx import kernel_name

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
    sub_group_size: int

    @property
    def dtype(self) -> np.dtype[Any]:
        return TYPES[self.type][0]

    @property
    def id_prefix(self) -> str:
        return (
            f"scan.{self.call}.{self.scope}.{self.operator}.{self.type}."
            f"{self.dimensions}d.sg{self.sub_group_size}"
        )

    @cached_property
    def source(self) -> KernelSource:
        value = TYPES[self.type][1]
        parameters = f"""
            const {value} *input, const {value} *init, {value} *values, std::int64_t *ids,
            std::uint32_t *claims, std::uint32_t *sizes, std::uint32_t *needed, std::uint32_t rows,
            std::uint32_t slots, int is_exclusive, int has_init, int length"""
        function = "scan_items" if self.call == "over" else "scan_range"
        group = "this_sub_group()"
        if self.scope == "work_group":
            group = f"this_item<{self.dimensions}>().get_group()"
        body = f"""
            using namespace pyjm::kernels;
            group_scan_mode mode{{}};
            mode.is_exclusive = is_exclusive;
            mode.has_init = has_init;
            mode.length = length;
            {function}<{self.dimensions}, sycl::{self.operator}<{value}>, {value}>(
                {group}, input, init, {{values, ids, claims, sizes, needed, rows, slots}}, mode);"""
        return KernelSource(
            kernel_name(self.id_prefix),
            parameters,
            body,
            includes=("scan/group_scan.hpp",),
            sub_group_size=self.sub_group_size,
            dimensions=self.dimensions,
        )

    def run(self, device: Device, launch: Launch, scan: Scan, inputs: Array) -> Table:
        """`inputs` has a value for each work-item, or in a joint scan a row for each work-group."""
        # There is room for the worst partition that SYCL allows: one work-item in each sub-group.
        rows, slots = launch.items, self.sub_group_size
        if self.scope == "work_group":
            rows, slots = 1, launch.items
        length = 0
        if self.call == "joint":
            length = inputs.shape[1]
            slots = length + _GUARD_SLOTS
        shape = launch.work_groups, rows, slots
        outputs = [
            device.upload(np.zeros(shape, inputs.dtype)),  # the fields of a Table
            device.upload(np.zeros(shape, np.int64)),
            device.upload(np.zeros(shape, np.uint32)),
            device.upload(np.zeros(shape[:2], np.uint32)),
            device.upload(np.zeros(2, np.uint32)),  # the rows and slots that the kernel asked for
        ]
        init = np.array([0 if scan.init is None else scan.init], inputs.dtype)
        device.run(
            self.source,
            *(device.upload(inputs), device.upload(init), *outputs),
            *(rows, slots, not scan.inclusive, scan.init is not None, length),
            global_range=launch.global_range,
            local_range=launch.local_range,
        )
        *table, needed = (buffer.read() for buffer in outputs)
        if needed[0] > rows or needed[1] > slots:
            raise Mismatch(
                f"the IDs reach group {needed[0] - 1} and slot {needed[1] - 1}, in a work-group of "
                f"{launch.items} with sub-groups of at most {self.sub_group_size}"
            )
        return Table(*table)


def joint_lengths(launch: Launch) -> list[int]:
    """Of the ranges that a joint scan is given: shorter than a work-group, as long, and longer."""
    return sorted({0, 1, launch.items - 1, launch.items, 2 * launch.items, 301})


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

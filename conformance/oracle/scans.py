"""Group scans, judged without any assumption about how a device forms its sub-groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from .elements import Array

OPERATORS: dict[str, np.ufunc] = {
    "plus": np.add,
    "multiplies": np.multiply,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "bit_and": np.bitwise_and,
    "bit_or": np.bitwise_or,
    "bit_xor": np.bitwise_xor,
    "logical_and": np.logical_and,
    "logical_or": np.logical_or,
}


def identity(operator: str, dtype: np.dtype[Any]) -> Array:
    if operator not in ("minimum", "maximum"):
        return np.array(OPERATORS[operator].identity).astype(dtype)
    ends = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.array(ends[operator == "minimum"], dtype)


@dataclass(frozen=True)
class Scan:
    operator: str
    inclusive: bool
    init: Any = None

    def of(self, values: Array) -> Array:
        first = identity(self.operator, values.dtype) if self.init is None else self.init
        extended = np.concatenate([np.array([first], values.dtype), values])
        results: Array = OPERATORS[self.operator].accumulate(extended, dtype=values.dtype)
        return results[1:] if self.inclusive else results[:-1]


@dataclass(frozen=True)
class Launch:
    global_range: tuple[int, ...]
    local_range: tuple[int, ...]
    scope: str  # sub_group, work_group

    @property
    def items(self) -> int:
        return prod(self.local_range)

    @property
    def work_groups(self) -> int:
        return prod(self.global_range) // self.items

    def members(self) -> Array:
        """Global linear IDs, by work-group linear ID and local linear ID, which SYCL defines."""
        pairs = zip(self.global_range, self.local_range, strict=True)
        split = [count for whole, part in pairs for count in (whole // part, part)]
        ids = np.arange(prod(self.global_range)).reshape(split)
        order = [*range(0, len(split), 2), *range(1, len(split), 2)]
        return ids.transpose(order).reshape(-1, self.items)


@dataclass(frozen=True)
class Table:
    """What the device stored, by work-group, by group in it, and by local ID in that group."""

    values: Array
    global_ids: Array
    claims: Array  # how many work-items wrote the slot
    sizes: Array  # of each group, as it reported it; 0 in a spare row


def _partition_faults(launch: Launch, table: Table) -> Iterator[str]:
    for work_group, sizes in enumerate(table.sizes):
        count = np.count_nonzero(sizes)
        if sizes.sum() != launch.items or not sizes[:count].all():
            yield (
                f"work-group {work_group} has {launch.items} work-items, but its groups, by ID, "
                f"report the sizes {np.trim_zeros(sizes, 'b').tolist()}"
            )


def _value_faults(where: str, actual: Array, expected: Array) -> Iterator[str]:
    if len(wrong := np.flatnonzero(actual != expected)):
        first = wrong[0]
        yield f"{where}: result {first} is {actual[first]} instead of {expected[first]}"


def faults_over_group(launch: Launch, scan: Scan, inputs: Array, table: Table) -> Iterator[str]:
    """Any partition of a work-group is legal, in any order. `inputs` is by global linear ID."""
    yield from _partition_faults(launch, table)
    used = np.arange(table.values.shape[2]) < table.sizes[:, :, None]
    for work_group, group, slot in np.argwhere(table.claims != used)[:1]:
        yield (
            f"work-group {work_group}, group {group} of size {table.sizes[work_group, group]}: "
            f"{table.claims[work_group, group, slot]} work-items wrote slot {slot}"
        )
    for work_group, members in enumerate(launch.members()):
        reported = table.global_ids[work_group][used[work_group]]
        ordered = reported if launch.scope == "work_group" else np.sort(reported)
        if not np.array_equal(ordered, members):
            yield (
                f"work-group {work_group} has the work-items {members.tolist()}, but its slots "
                f"hold {reported.tolist()}"
            )
            continue
        for group in np.flatnonzero(table.sizes[work_group]):
            slots = work_group, group, used[work_group, group]
            expected = scan.of(inputs[table.global_ids[slots]])
            where = f"work-group {work_group}, group {group}"
            yield from _value_faults(where, table.values[slots], expected)


def faults_of_joint(launch: Launch, scan: Scan, ranges: Array, table: Table) -> Iterator[str]:
    """Each group of work-group `w` scanned `ranges[w]` into its own row, which held zeros."""
    yield from _partition_faults(launch, table)
    for work_group, values in enumerate(ranges):
        expected = np.zeros_like(table.values[work_group, 0])
        expected[: len(values)] = scan.of(values)
        for group in np.flatnonzero(table.sizes[work_group]):
            where = f"work-group {work_group}, group {group}, range of {len(values)}"
            yield from _value_faults(where, table.values[work_group, group], expected)

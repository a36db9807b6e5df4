"""The device's own *_scan_over_group and joint_*_scan.

Each result is stored by its group and its local ID in that group, as <pyjm/scan.hpp> explains.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from math import prod

from pyjm.testing import Device, KnownFault, Mismatch, Unsupported, for_each, rule

from .harness.scans import ScanKernel, joint_lengths, scan_inputs
from .oracle.elements import Array
from .oracle.scans import Launch, Scan, Table, faults_of_joint, faults_over_group
from .reproducers.marks import reproduced_by
from .reproducers.scans import scan
from .specifications import GROUP_ALGORITHMS
from .sweeps.scans import scans

_BROADCAST_FAULT = (
    "At sub-group size 32, Intel's CPU driver (2026.2) gives half of a work-group the "
    "wrong value in group_broadcast, which carries a joint scan from one stretch to the next."
)


@rule(
    "scan-over-group",
    f"{GROUP_ALGORITHMS}, inclusive_scan_over_group and exclusive_scan_over_group",
)
@for_each(scans)
@reproduced_by(scan)
def test_scan_over_group_combines_the_items_before(
    device: Device, scanner: ScanKernel, launch: Launch, inclusive: bool, has_init: bool
) -> None:
    """A work-item gets the combination of the values of those before it in its group, by local
    linear ID, after `init`; an inclusive scan adds its own.
    """
    _require_support(device, scanner, launch)
    count = prod(launch.global_range)
    inputs, init = scan_inputs(device.rng, scanner.operator, scanner.dtype, count)
    scan = Scan(scanner.operator, inclusive, init if has_init else None)
    table = scanner.run(device, launch, scan, inputs)
    if faults := _first_few(faults_over_group(launch, scan, inputs, table)):
        raise Mismatch(faults)


@rule("joint-scan", f"{GROUP_ALGORITHMS}, joint_inclusive_scan and joint_exclusive_scan")
@for_each(scans)
@reproduced_by(scan)
def test_joint_scan_covers_a_range_of_any_length(
    device: Device, scanner: ScanKernel, launch: Launch, inclusive: bool, has_init: bool
) -> None:
    """A group scans a range of memory, which may be longer or shorter than the group."""
    _require_support(device, scanner, launch)
    known_faults = []
    for length in joint_lengths(launch):
        count = launch.work_groups * length
        inputs, init = scan_inputs(device.rng, scanner.operator, scanner.dtype, count)
        ranges = inputs.reshape(launch.work_groups, length)
        scan = Scan(scanner.operator, inclusive, init if has_init else None)
        table = scanner.run(device, launch, scan, ranges)
        if faults := _first_few(faults_of_joint(launch, scan, ranges, table)):
            is_known = _meets_broadcast_fault(device, scanner, launch)
            if not (is_known and _is_right_but_for_carries(launch, scan, ranges, table)):
                raise Mismatch(faults)
            known_faults.append(faults)
    if known_faults:
        raise KnownFault(known_faults[0], _BROADCAST_FAULT)


def _first_few(faults: Iterable[str]) -> str:
    return "; ".join(islice(faults, 3))


def _require_support(device: Device, scanner: ScanKernel, launch: Launch) -> None:
    sycl_device = device.target.device
    if scanner.type == "fp16" and not sycl_device.has_aspect_fp16:
        raise Unsupported("the device has no fp16")
    if sycl_device.is_cpu and (scanner.scope, scanner.type) == ("work_group", "bool"):
        raise Unsupported("Intel's CPU driver (2026.2) builds no logical scan over a work-group")
    if launch.items > sycl_device.max_work_group_size:
        raise Unsupported(f"the device has no work-groups of {launch.items}")


def _meets_broadcast_fault(device: Device, scanner: ScanKernel, launch: Launch) -> bool:
    has_whole_sub_groups = scanner.sub_group_size == 32 and launch.local_range[-1] % 32 == 0
    return device.target.device.is_cpu and scanner.scope == "work_group" and has_whole_sub_groups


def _is_right_but_for_carries(launch: Launch, scan: Scan, ranges: Array, table: Table) -> bool:
    """A carry reaches only later results than the first `launch.items`, which need none."""
    mended = table.values.copy()
    carried = slice(launch.items, ranges.shape[1])
    for work_group, values in enumerate(ranges):
        mended[work_group, 0, carried] = scan.of(values)[carried]
    return not any(faults_of_joint(launch, scan, ranges, replace(table, values=mended)))

"""How a scan is spread over lanes and cores. kernels/scan/problem.hpp defines the terms."""

import math
from enum import StrEnum
from typing import NamedTuple

from pyjm._arithmetic import divide_up, round_up
from pyjm._arrays.batches import merge_axes
from pyjm._arrays.view import View
from pyjm._oneapi.libraries import dpctl

LANES = 16

_TASKS_PER_CORE = 8  # so that no core waits long for the last task
_LEAST_PIECE_ELEMENTS = 1 << 14  # below this, a second pass costs more than another core gains
_LEAST_LINES_ACROSS = LANES // 2
_LEAST_LENGTH_ALONG = 2 * LANES
_MOST_CPU_STRIP_LINES = 2048
_LEAST_CPU_STRIP_LINES = 256


class Direction(StrEnum):
    """How the lanes of a sub-group lie."""

    ALONG = "along"  # they hold consecutive elements of one line
    ACROSS = "across"  # each has a line of its own


class Access(StrEnum):
    """Whether the lanes' elements are next to each other in memory."""

    CONTIGUOUS = "contiguous"
    STRIDED = "strided"


class Plan(NamedTuple):
    direction: Direction
    access: Access
    strip_lines: int
    piece_length: int
    pieces: int
    totals: int  # the elements of `scan_problem.totals`
    work_groups: int


def most_strip_lines(device: dpctl.SyclDevice) -> int:
    """A CPU needs long runs of memory to prefetch. A GPU needs many sub-groups instead."""
    return _MOST_CPU_STRIP_LINES if device.is_cpu else LANES


def as_lines(views: list[View], axis: int) -> list[View]:
    """The input and the output with the axes (*batches, lines, length)."""
    output = views[-1]
    others = [other for other in range(output.ndim) if other != axis]
    others.sort(key=lambda other: abs(output.strides[other]), reverse=True)
    views = merge_axes([view.transposed([*others, axis]) for view in views], kept=1)
    if views[0].ndim == 1:
        return [view.with_new_axis(0) for view in views]

    # The lines of a strip come from the innermost axis that has enough of them.
    *others, scanned = range(views[0].ndim)
    others.sort(key=lambda other: views[0].shape[other] >= _LEAST_LINES_ACROSS)
    return [view.transposed([*others, scanned]) for view in views]


def plan_scan(views: list[View], device: dpctl.SyclDevice) -> Plan:
    """`views` come from `as_lines`."""
    *batch_shape, lines, length = views[0].shape
    batches = math.prod(batch_shape)
    cores = device.max_compute_units
    wanted_tasks = _TASKS_PER_CORE * cores

    direction = _choose_direction(views)
    lane_axis = -1 if direction is Direction.ALONG else -2
    is_contiguous = all(view.strides[lane_axis] == 1 for view in views)
    strip_lines = 1 if direction is Direction.ALONG else _strip_lines(batches, lines, device)
    strips = batches * divide_up(lines, strip_lines)

    # Pieces cost a second pass over the input, which a CPU with even shares has no need of.
    wanted_pieces = 1 if device.is_cpu and strips % cores == 0 else divide_up(wanted_tasks, strips)
    piece_length = max(divide_up(length, wanted_pieces), _LEAST_PIECE_ELEMENTS // strip_lines)
    piece_length = round_up(piece_length, LANES)
    pieces = divide_up(length, piece_length)
    return Plan(
        direction=direction,
        access=Access.CONTIGUOUS if is_contiguous else Access.STRIDED,
        strip_lines=strip_lines,
        piece_length=piece_length,
        pieces=pieces,
        totals=strips * pieces * strip_lines if pieces > 1 else 0,
        work_groups=min(strips * pieces, wanted_tasks),
    )


def _choose_direction(views: list[View]) -> Direction:
    lines, length = views[0].shape[-2:]
    if lines < _LEAST_LINES_ACROSS:
        return Direction.ALONG
    lie_side_by_side = any(0 < abs(view.strides[-2]) < abs(view.strides[-1]) for view in views)
    is_short = length < _LEAST_LENGTH_ALONG
    return Direction.ACROSS if lie_side_by_side or is_short else Direction.ALONG


def _strip_lines(batches: int, lines: int, device: dpctl.SyclDevice) -> int:
    """Strips of even width, and one for each core unless that makes them too narrow."""
    for_all_cores = divide_up(device.max_compute_units, batches)
    strips = min(for_all_cores, lines // _LEAST_CPU_STRIP_LINES)
    strips = max(strips, divide_up(lines, most_strip_lines(device)))
    return round_up(divide_up(lines, strips), LANES)

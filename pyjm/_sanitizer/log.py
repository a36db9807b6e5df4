"""The log that device-side checks write, as <pyjm/checks/log.hpp> lays it out."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules

OPERATIONS = ("load", "store", "fill", "mad", "apply", "copy", "prefetch")
FORMS = ("regular", "offset", "checked")
USES = _cxx_rules.USES
LAYOUTS = (*_cxx_rules.LAYOUTS, "dynamic")
ARGUMENTS = ("address", "stride", "layout", "row_index", "col_index", "height", "width")
UNKNOWN_CAPACITY = -1
OUTSIDE_ALLOCATIONS = -2

Log = NDArray[Any]  # of no dimensions, and the dtype LOG
Span = tuple[int, int]  # an allocation's first address, and the one after its last

_RECORD_COUNT = 512
_ALLOCATION_COUNT = 4096


def _words(*names: str) -> list[Any]:
    return [(name, np.int64) for name in names]


RECORD = np.dtype(
    [
        *_words("rules", "line", "lanes", "lanes_present", "lanes_calling", "lane", "capacity"),
        *_words("differing", "own_value"),
        ("first", _words(*ARGUMENTS)),
        *_words("operation", "form"),
        ("types", np.int64, 4),
        *_words("use", "rows", "cols", "depth"),
        ("file", "S256"),
    ]
)
LOG = np.dtype(
    [
        ("counters", np.uint64, (16, 8)),
        *_words("recorded", "overflown", "incomplete", "allocations_used"),
        ("keys", np.uint64, _RECORD_COUNT),
        ("allocations", np.uint64, (_ALLOCATION_COUNT, 2)),
        ("records", RECORD, _RECORD_COUNT),
    ]
)


def offset_of(field: str) -> int:
    assert LOG.fields is not None
    return int(LOG.fields[field][1])


def new_log(allocations: Iterable[Span] | None) -> Log:
    """With None, the device checks only the bounds that a call's own arguments give."""
    log = np.zeros((), LOG)
    spans = list(allocations or ())[:_ALLOCATION_COUNT]
    log["incomplete"] = allocations is None or len(spans) == _ALLOCATION_COUNT
    log["allocations_used"] = len(spans)
    log["allocations"][: len(spans)] = np.array(spans, np.uint64).reshape(-1, 2)
    return log


def operation_count(log: Log) -> int:
    """A call counts once for its sub-group."""
    return int(log["counters"].sum())

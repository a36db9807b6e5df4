"""The log that device-side checks write, as a NumPy record. <pyjm/checks/log.hpp> defines it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._sanitizer.arrays import ListedArray

LOG = np.dtype(_cxx_rules.log_layout())

Log = NDArray[Any]  # of no dimensions, and the dtype LOG
Span = tuple[int, int]  # an allocation's first address, and the one after its last


def offset_of(field: str) -> int:
    assert LOG.fields is not None
    return int(LOG.fields[field][1])


def new_log(allocations: Iterable[Span] | None, arrays: Sequence[ListedArray] = ()) -> Log:
    """With None, the device checks only the bounds that a call's own arguments give.

    `arrays` are what the first allocations hold.
    """
    log = np.zeros((), LOG)
    room = len(log["allocations"])
    spans = list(allocations or ())[:room]
    log["incomplete"] = allocations is None or len(spans) == room
    log["allocations_used"] = len(spans)
    listed = log["allocations"][: len(spans)]
    listed["begin"] = [begin for begin, _ in spans]
    listed["end"] = [end for _, end in spans]
    geometries = log["arrays"]
    for index, array in enumerate(arrays[: len(geometries)]):
        geometries[index] = array.geometry
    return log


def operation_count(log: Log) -> int:
    """A call counts once for its sub-group."""
    return int(log["counters"]["operations"].sum())

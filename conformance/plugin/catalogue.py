"""Every case of the suite, for a profile and a level. Listing them needs no device."""

from collections.abc import Iterator
from typing import Literal

from pyjm._hardware.profiles import profile_named

from .. import test_annotated_ptr as annotated_ptr
from .. import test_apply as apply
from .. import test_clipping as clipping
from .. import test_combinations as combinations
from .. import test_copy as copy
from .. import test_fallback as fallback
from .. import test_fill as fill
from .. import test_mad as mad
from .. import test_prefetch as prefetch
from .. import test_scans as scans
from .. import test_tf32 as tf32
from .. import test_tile_arrays as tile_arrays
from .. import test_verdicts as restrictions
from ..case import Case
from ..oracle.combinations import ENGINES
from ..sweeps import loads_and_stores as load_store
from ..sweeps.sweep import EmptyCell, Sweep

Level = Literal["quick", "full"]

_MODULES = (
    restrictions,
    combinations,
    load_store,
    annotated_ptr,
    clipping,
    fallback,
    prefetch,
    mad,
    tile_arrays,
    fill,
    apply,
    copy,
    tf32,
    scans,
)


def _entries(arch: str, level: str) -> Iterator[Case | EmptyCell]:
    name = profile_named(arch).name
    if name not in ENGINES:
        raise ValueError(f"the suite has no cases for {name}; it covers {', '.join(ENGINES)}")
    if level not in ("quick", "full"):
        raise ValueError(f"level {level!r} does not exist; use 'quick' or 'full'")
    sweep = Sweep(name, ENGINES[name], quick=level == "quick")
    for module in _MODULES:
        yield from module.cases(sweep)


def cases(arch: str, level: Level) -> list[Case]:
    """Always in the same order, with the cases of a kernel together within a module."""
    return [entry for entry in _entries(arch, level) if isinstance(entry, Case)]


def empty_cells(arch: str) -> dict[tuple[str, str], str]:
    """Each cell of the sweep that the full level has no case for, and why."""
    entries = _entries(arch, "full")
    return {entry.cell: entry.reason for entry in entries if isinstance(entry, EmptyCell)}

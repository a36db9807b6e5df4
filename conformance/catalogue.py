"""Every case of the suite, for a profile and a level. Listing them needs no device."""

from collections.abc import Iterator
from typing import Literal

from pyjm._hardware.profiles import profile_named

from .case import Case
from .oracle.combinations import ENGINES
from .suite import (
    annotated_ptr,
    apply,
    clipping,
    combinations,
    copy,
    fallback,
    fill,
    load_store,
    mad,
    prefetch,
    restrictions,
    scans,
    tf32,
    tile_arrays,
)
from .suite.harness.sweep import EmptyCell, Sweep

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

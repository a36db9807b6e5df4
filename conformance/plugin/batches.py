"""Groups kernels into builds, and cases into batches and shards."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from pyjm._arithmetic import divide_up
from pyjm._testing.cases import Case
from pyjm._testing.kernels import KernelSource

from ..reports.model import Shard
from .plan import Batch

# Starting the compiler costs as much as ten to twenty kernels.
KERNELS_IN_A_BUILD = 64
_PLAIN_CASES_IN_A_BATCH = 200
_BUILDS_FOR_AN_EVEN_SHARD = 4
_CASES_AS_COSTLY_AS_A_KERNEL = 50

Item = TypeVar("Item")
Build = Sequence[KernelSource]


def split_evenly(items: Sequence[Item], parts: int) -> list[Sequence[Item]]:
    parts = min(parts, len(items))
    return [items[len(items) * i // parts : len(items) * (i + 1) // parts] for i in range(parts)]


def _chunks(items: Sequence[Item], largest: int) -> list[Sequence[Item]]:
    return split_evenly(items, divide_up(len(items), largest))


def kernels_of(cases: Iterable[Case]) -> dict[str, KernelSource]:
    return {case.kernel.name: case.kernel for case in cases if case.kernel}


def group_builds(
    kernels: Iterable[KernelSource], is_suspect: Callable[[KernelSource], bool]
) -> list[Build]:
    """The same kernels always give the same builds.

    A suspect is a kernel that is expected not to build. It shares no build with the others.
    """
    groups: dict[object, list[KernelSource]] = defaultdict(list)
    for kernel in kernels:
        surroundings = kernel.includes, kernel.include_dirs, kernel.preamble, kernel.sub_group_size
        groups[surroundings, is_suspect(kernel)].append(kernel)
    return [build for group in groups.values() for build in _chunks(group, KERNELS_IN_A_BUILD)]


def take_shard(cases: Sequence[Case], builds: Sequence[Build], shard: Shard) -> list[Case]:
    """Depends on the catalogue and the selection alone, so every machine cuts at the same place."""
    wanted = kernels_of(cases)
    unit_of = {
        kernel.name: build[0].name for build in builds for kernel in build if kernel.name in wanted
    }
    if len(set(unit_of.values())) < _BUILDS_FOR_AN_EVEN_SHARD * shard.count:
        unit_of = {name: name for name in wanted}
    units = [unit_of[case.kernel.name] if case.kernel else case.id for case in cases]
    costs: dict[str, int] = defaultdict(int)
    for unit in units:
        costs[unit] += 1
    for unit in unit_of.values():
        costs[unit] += _CASES_AS_COSTLY_AS_A_KERNEL
    loads = [(0, index) for index in range(1, min(shard.count, len(costs)) + 1)]
    owner = {}
    for unit in sorted(costs, key=lambda unit: -costs[unit]):
        load, owner[unit] = loads[0]
        heapq.heapreplace(loads, (load + costs[unit], owner[unit]))
    return [case for case, unit in zip(cases, units, strict=True) if owner[unit] == shard.index]


def make_batches(
    cases: Sequence[Case],
    builds: Sequence[Build],
    *,
    is_cached: Callable[[Build], bool],
    is_suspect: Callable[[KernelSource], bool],
) -> tuple[Batch, ...]:
    """Uses a build of the whole level if it is cached or mostly wanted, and else a smaller one."""
    ids: dict[str | None, list[str]] = defaultdict(list)
    for case in cases:
        ids[case.kernel.name if case.kernel else None].append(case.id)
    kept: list[Build] = []
    strays: list[KernelSource] = []
    for build in builds:
        wanted = [kernel for kernel in build if kernel.name in ids]
        if wanted and (4 * len(wanted) >= 3 * len(build) or is_cached(build)):
            kept.append(build)
        else:
            strays += wanted
    batches = [
        Batch(
            tuple(build),
            tuple(case_id for kernel in build for case_id in ids[kernel.name]),
        )
        for build in kept + group_builds(strays, is_suspect)
    ]
    # The short ones go last, so that the workers finish together.
    batches.sort(key=lambda batch: -len(batch.kernels))
    plain = [Batch((), tuple(chunk)) for chunk in _chunks(ids[None], _PLAIN_CASES_IN_A_BATCH)]
    return (*batches, *plain)

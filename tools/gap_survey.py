"""Every operation that a profile specifies, tried on its compiler and compared with the gaps."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import gap_probes as probes

from pyjm._compiler.isa.build import machine_code
from pyjm._compiler.isa.expected import wrong_instructions
from pyjm._devices.backends import NATIVE
from pyjm._errors import CompileError
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.operation import MadOperation, Operation, TileOperation
from pyjm._hardware.profiles import Combination, Profile, profile_named

_KERNELS_PER_BUILD = 120


def _shapes(row: Combination, profile: Profile) -> list[tuple[int, int, int]]:
    if profile.family != "amx":
        return list(product(row.m.sizes, row.n.sizes, row.k.sizes))
    # AMX has thousands. These are the largest, an odd one, and one whose K splits a word.
    return [(row.m.size, row.n.size, row.k.size), (7, 5, 12), (3, 3, 3)]


def _on_tile(
    profile: Profile, element: str, use: str, rows: int, cols: int, lanes: int
) -> Iterator[TileOperation]:
    def call(
        kind: str, layout: str, form: str = "regular", memory: str = "global"
    ) -> TileOperation:
        return TileOperation(kind, element, use, rows, cols, layout, form, memory, lanes)

    per_word = ELEMENTS[element].per_word
    can_pack = use == "b" and per_word > 1 and rows % per_word == 0
    for kind, layout in product(("load", "store"), ["row_major", "col_major", "packed"]):
        if layout != "packed" or can_pack:
            yield call(kind, layout)
            yield call(kind, layout, memory="local")
            if profile.has_block_io:
                yield call(kind, layout, "checked")
    for kind in ("apply", "apply_coordinates", "prefetch"):
        yield call(kind, "row_major")
    if profile.has_block_io:
        yield call("fill", "row_major", "checked")


def specified_operations(arch: str) -> list[Operation]:
    """In their `basic` form."""
    profile = profile_named(arch)
    found: list[Operation] = []
    for lanes, row in product(profile.sub_group_sizes, profile.combinations):
        for m, n, k in _shapes(row, profile):
            found.append(MadOperation((row.a, row.b, row.c, row.d), (m, n, k), lanes))
            found += _on_tile(profile, row.a, "a", m, k, lanes)
            found += _on_tile(profile, row.b, "b", k, n, lanes)
            found += _on_tile(profile, row.c, "accumulator", m, n, lanes)
    if profile.family == "amx":
        # Of the least tile only apply is tried, since the probe of any other call has one too.
        applies = (it for it in found if isinstance(it, TileOperation) and "apply" in it.kind)
        found += [replace(it, rows=1, cols=1) for it in applies]
    return list(dict.fromkeys(found))


def probe_modules(arch: str, operations: Sequence[Operation]) -> dict[Operation, bytes]:
    """Each module's kernel is named `probe_` and a number."""
    from pyjm._compiler.translation import translate  # loads the SYCL runtime

    modules: dict[Operation, bytes] = {}
    for lanes in {operation.sub_group_size for operation in operations}:
        alike = [operation for operation in operations if operation.sub_group_size == lanes]
        for start in range(0, len(alike), _KERNELS_PER_BUILD):
            batch = alike[start : start + _KERNELS_PER_BUILD]
            named = {f"probe_{index}": operation for index, operation in enumerate(batch)}
            source = NATIVE.source(
                "".join(probes.probe(*item) for item in named.items()),
                arch=arch,
                includes=probes.INCLUDES,
                sub_group_size=lanes,
                options=["-DPYJM_WORKAROUNDS=0"],  # the compiler is what is surveyed
            )
            modules |= {named[name]: module for name, module in translate(source).items()}
    return modules


def survey(arch: str, operations: Sequence[Operation]) -> dict[Operation, str | None]:
    """What is wrong with each operation's machine code, if anything."""
    modules = probe_modules(arch, operations)

    def fault(operation: Operation) -> str | None:
        try:
            (code,) = machine_code(modules[operation], arch).values()
        except CompileError as error:
            return str(error)
        return "; ".join(wrong_instructions(code, [operation], arch)) or None

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(operations, pool.map(fault, operations), strict=True))

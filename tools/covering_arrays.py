"""Extends the stored covering arrays of the suite's `interactions` until they cover every pair.

python tools/covering_arrays.py [ARCH ...]

Run it after adding a combination, an engine or a value of a factor, or after a gap has changed. It
only ever adds lines, because a released case ID is kept for good.
"""

import argparse
from dataclasses import replace
from functools import cache, partial

from pyjm._hardware.gaps import find_gap
from pyjm.conformance.harness.interactions import Step, steps_of_operand, steps_of_result
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.interactions import Route, tile_in_memory
from pyjm.conformance.oracle.products import Product
from pyjm.conformance.oracle.rules import is_single_row
from pyjm.conformance.sweeps.covering import covering_ids
from pyjm.conformance.sweeps.interactions import all_ids, file_of, sample_ids

HEADING = "# Written by tools/covering_arrays.py. Lines may be added, but never changed or removed."


def is_testable(arch: str, product: Product, size: int, operand: str, route: Route) -> bool:
    """Whether the compiler builds this route, and no known fault of a store would hide the mad."""
    if operand == "d":
        stored = tile_in_memory(product, operand, route)
        if route.form == "checked" and is_single_row(stored) and stored.element.size == 2:
            return False  # checked-store-one-lane
        steps = steps_of_result(product, route, ("row_major", "row_major"))
    else:
        steps = steps_of_operand(product, operand, route)
    return all(_builds(arch, step, size) for step in steps)


@cache
def _builds(arch: str, step: Step, size: int) -> bool:
    return not find_gap(arch, (replace(call, sub_group_size=size) for call in step.calls))


def extend(arch: str) -> None:
    engine = ENGINES[arch]
    path = file_of(engine)
    kept = all_ids(engine) if path.exists() else []
    ids = list(dict.fromkeys([*kept, *sample_ids(engine)]))
    # A kernel that does not build tests nothing, so it only gets the pairs that no other can have.
    ids = covering_ids(engine, ids, partial(is_testable, arch))
    ids = covering_ids(engine, ids)
    path.write_text("".join(f"{line}\n" for line in [HEADING, *ids]))
    print(f"{path.name}: {len(ids)} cases, of which {len(ids) - len(kept)} are new")


def main() -> None:
    every_engine = sorted({file_of(engine).stem for engine in ENGINES.values()})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archs", nargs="*", metavar="ARCH", default=every_engine)
    archs = parser.parse_args().archs
    if unknown := [arch for arch in archs if arch not in ENGINES]:
        parser.error(f"the suite has no engine for {unknown[0]}; it covers {', '.join(ENGINES)}")
    for arch in archs:
        extend(arch)


if __name__ == "__main__":
    main()

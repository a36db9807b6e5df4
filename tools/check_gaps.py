#!/usr/bin/env python
"""Builds a minimal kernel for each operation of a profile, and compares with gaps.toml.

Exits 1 if an operation fails and is not listed, builds and is listed, or fails in words that its
gap does not describe; or if no operation of a gap gives that gap's message.
"""

import argparse
import random
import sys

from gap_survey import specified_operations, survey

from pyjm._compiler.isa.build import compiler_version
from pyjm._errors import DeviceError
from pyjm._hardware.gaps import find_gaps, gaps_of


def disagreements(arch: str, sample: int | None) -> list[str]:
    operations = specified_operations(arch)
    if sample is not None and sample < len(operations):
        operations = random.Random(0).sample(operations, sample)
    print(f"{arch}: {len(operations)} operations, by {compiler_version(arch)}", flush=True)
    faults = survey(arch, operations)
    found = []
    for operation, fault in faults.items():
        gaps = find_gaps(arch, [operation])
        if fault and not gaps:
            found.append(f"not listed: {operation}\n  {fault}")
        elif gaps and not fault:
            found.append(f"builds now: {operation}\n  listed as: {gaps[0].what}")
        elif fault and not any(gap.explains(fault) for gap in gaps):
            found.append(f"fails otherwise: {operation}\n  listed as: {gaps[0].what}\n  {fault}")
    for gap in gaps_of(arch) if sample is None else ():
        said = [fault for operation, fault in faults.items() if fault and gap.covers(operation)]
        if said and not any(gap.message in fault for fault in said):
            found.append(f"new message: {gap.what}\n  {said[0]}")
    print(f"{sum(map(bool, faults.values()))} do not build; {len(found)} disagreements")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", help="such as pvc, bmg, dg2 or spr")
    parser.add_argument("--sample", type=int, metavar="N", help="only N operations, at random")
    args = parser.parse_args()
    if args.sample is not None and args.sample < 1:
        parser.error(f"--sample must be at least 1, not {args.sample}")
    try:
        found = disagreements(args.arch, args.sample)
    except (DeviceError, ValueError) as error:
        parser.error(str(error))
    print(*found, sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())

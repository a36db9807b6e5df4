#!/usr/bin/env python
"""Writes docs/gaps.md from gaps.toml. With --check, exits 1 if it is out of date."""

import argparse
import sys
from pathlib import Path

from pyjm._hardware.gaps import all_gaps

PAGE = Path(__file__).resolve().parent.parent / "docs" / "gaps.md"
HEADINGS = {"xmx16": "PVC and later GPUs", "xmx8": "DG2 and Arrow Lake H", "amx": "AMX"}
SURVEYED = {"xmx16": "`pvc` and `bmg`", "xmx8": "`dg2`", "amx": "`spr`"}
INTRODUCTION = """\
<!-- tools/gaps_page.py writes this page from pyjm/_hardware/gaps.toml. -->
# Specified, but not buildable

The specifications promise these operations, and Intel's compilers do not build them.

- On the native back end, the Python tile functions refuse them and give the reason.
- `pyjm conform` still tries them, each by itself, as expected failures. A fix shows as `xpass`,
  and a build that fails for another reason as `fail`.
- The portable back end runs them all. So does the native one for a checked fill, since pyjm
  [builds its own](compiler-faults.md#checked-fill-address).

A row about loads or stores covers the regular and offset forms, local memory and `fallback=True`,
and the checked forms too. Each message is the compiler's, for one operation of its row. For the
others it names another shape or type, and `gaps.toml` has the pattern that they all must fit.

`tools/check_gaps.py ARCH` builds a minimal kernel for each type, shape, layout, form and sub-group
size, and lists where the compiler disagrees with this page. For AMX it takes three shapes of each
type. Nothing is run: an operation that builds may still be wrong on hardware.
"""


def page() -> str:
    if unlisted := {name for gap in all_gaps() for name in gap.archs} - set(HEADINGS):
        sys.exit(f"gaps.toml names {', '.join(sorted(unlisted))}. Add it to HEADINGS and SURVEYED.")
    lines = [INTRODUCTION]
    for family, heading in HEADINGS.items():
        lines += [
            f"## {heading}\n",
            f"Found on {SURVEYED[family]}, and assumed for the rest of the family.\n",
            "| Operation | Compiler | Message |",
            "|---|---|---|",
            *(
                f"| {gap.what} | {gap.compiler} | `` {gap.message} `` |"
                for gap in all_gaps()
                if family in gap.archs
            ),
            "",
        ]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        print(f"{PAGE} is out of date: run tools/gaps_page.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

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
# Gaps: specified, but not buildable

A *gap* is an operation that the `joint_matrix` specifications promise, but that Intel's compilers
do not build. If a kernel of yours fails to build, look for its message here. The
[glossary](glossary.md) explains the terms.

- On the native back end, pyjm's Python tile functions refuse these operations and give the reason.
  The exception is the checked fill, because pyjm
  [builds its own](compiler-faults.md#checked-fill-address).
- The portable back end runs them all.
- `pyjm conform` still tries each of them by itself, as an expected failure. If a compiler has
  closed the gap, the case shows as `xpass`. If the build fails for another reason, it shows as
  `fail`.

A row about loads or stores covers the regular, offset and checked forms, local memory and
`fallback=True`, unless it names one form. Each row quotes the compiler's message for one of its
operations. For the others, the message names another shape or type, and
`pyjm/_hardware/gaps.toml` has the pattern that they must all fit.

To check another compiler against this page, run `tools/check_gaps.py ARCH`. It builds a minimal
kernel for each type, shape, layout, form and sub-group size, and lists the disagreements. For AMX
it takes three shapes of each type. It runs nothing, so an operation that builds may still be wrong
on hardware.
"""


def page() -> str:
    if unlisted := {name for gap in all_gaps() for name in gap.archs} - set(HEADINGS):
        sys.exit(f"gaps.toml names {', '.join(sorted(unlisted))}. Add it to HEADINGS and SURVEYED.")
    lines = [INTRODUCTION]
    for family, heading in HEADINGS.items():
        lines += [
            f"## {heading}\n",
            f"These gaps were found on {SURVEYED[family]}.",
            "pyjm assumes that the rest of the family has them too.\n",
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

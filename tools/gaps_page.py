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

- `pyjm.check`, `pyjm.check_array`, the tile functions and the [device-side checks](checking.md)
  give the warning [`compiler-gap`](restrictions.md#compiler-gaps) for these operations. The
  portable back end still runs them all.
- On the native back end, the tile functions raise `DeviceError` instead, and a `Kernel` that the
  compiler refuses raises `CompileError`. Both name the gap.
- pyjm [builds its own checked fill](compiler-faults.md#checked-fill-address). So only `pyjm run`
  warns of that gap, since its programs are meant for DPC++'s own functions.
- `pyjm conform` still tries each of them by itself, as an expected failure. If a compiler has
  closed the gap, the case shows as `xpass`. If the build fails for another reason, it shows as
  `fail`.

A row about loads or stores covers the regular, offset and checked forms, local memory and
`fallback=True`, unless it names one form. Each row quotes the compiler's message for one of its
operations. For the others, the message names another shape or type, and
`pyjm/_hardware/gaps.toml` has the pattern that they must all fit.

To check another compiler against this page, run `tools/check_gaps.py ARCH`. It builds a minimal
kernel for each type, shape, layout, form and sub-group size, and lists the disagreements. For AMX
it takes three shapes of each type, and 1×1 for apply. It runs nothing, so an operation that builds
may still be wrong on hardware.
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
            "| Operation | What to do | Compiler | Message |",
            "|---|---|---|---|",
            *(
                f"| {gap.what} | {gap.fix} | {gap.compiler} | `` {gap.message} `` |"
                for gap in all_gaps()
                if family in gap.archs
            ),
            "",
        ]
    return "\n".join(lines)


def write_or_check(path: Path, text: str, description: str) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    if not parser.parse_args().check:
        path.write_text(text, encoding="utf-8")
    elif path.read_text(encoding="utf-8") != text:
        print(f"{path} is out of date: run tools/{parser.prog}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(write_or_check(PAGE, page(), __doc__))

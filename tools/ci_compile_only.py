#!/usr/bin/env python
"""Builds the suite's quick level for each profile named (default: pvc), with no device.

A missing compiler is announced, and is no failure. Nor is a kernel that a compiler other than the
surveyed one treats differently, since CI installs whichever is newest. All else is.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from pyjm._errors import DeviceError
from pyjm._isa.build import compiler_version
from pyjm._restrictions.gaps import gaps_of

MOST_CASES_SHOWN = 20


def announce(*lines: str) -> None:
    rule = "!" * 100
    print(rule, *(f"!! {line}" for line in lines), rule, sep="\n", flush=True)


def judge(arch: str, keyword: str) -> int:
    try:
        compiler = compiler_version(arch)
    except DeviceError as error:
        announce(f"NOTHING WAS COMPILED FOR {arch}.", str(error))
        return 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        command = [sys.executable, "-m", "pyjm", "conform", "--compile-only", "--arch", arch]
        status = subprocess.call([*command, "--level", "quick", "-k", keyword, "--json", str(path)])
        if not path.exists():
            return status or 1
        report = json.loads(path.read_text())

    cases = report["cases"]
    moved = [case for case in cases if case["outcome"] in ("fail", "crash", "timeout", "xpass")]
    if not moved or not report["finished"]:
        return status
    surveyed = {gap.compiler for gap in gaps_of(arch)}
    announce(
        f"{len(moved)} CASES FOR {arch} DISAGREE WITH THE TABLE OF GAPS.",
        f"The table is from {', '.join(sorted(surveyed))}, and this is {compiler}.",
        *(f"{case['outcome']}: {case['id']}" for case in moved[:MOST_CASES_SHOWN]),
        f"Run tools/check_gaps.py {arch}, and edit pyjm/_restrictions/gaps.toml.",
    )
    # A source that DPC++ rejects is our own fault, whichever compiler comes after it.
    is_ours = any(case.get("message", "").startswith("build failure") for case in moved)
    return int(compiler in surveyed or is_ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archs", nargs="*", default=["pvc"], metavar="ARCH")
    parser.add_argument("-k", default="", metavar="EXPR", help="as in pyjm conform")
    args = parser.parse_args()
    try:
        return max([judge(arch, args.k) for arch in args.archs])
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python
"""Runs `pyjm conform --compile-only`, and holds the compiler to the table of gaps both ways.

The command by itself fails if the compiler is missing, or if a kernel outside the gaps does not
build. This also fails if a kernel in a gap builds, since pyjm would go on refusing that call.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", help="such as pvc, bmg, dg2 or spr")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="more flags for pyjm conform")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [sys.executable, "-m", "pyjm", "conform", "--compile-only", "--arch", args.arch]
        if status := subprocess.call([*command, *args.flags, "--json", str(report)]):
            return status
        cases = json.loads(report.read_text())["cases"]

    mended = [case["id"] for case in cases if case["outcome"] == "xpass"]
    if mended:
        print("FAILED: these kernels were expected to fail, and they build:", *mended, sep="\n  ")
        print(f"Run tools/check_gaps.py {args.arch}, and edit pyjm/_hardware/gaps.toml.")
    return int(bool(mended))


if __name__ == "__main__":
    sys.exit(main())

"""pyjm check: exits 0 if the access is legal, and 1 if not."""

import argparse
import json
import re
from dataclasses import asdict

from pyjm._rules.check import check


def _integer(text: str) -> int:
    try:
        return int(text) if text.isdecimal() else int(text, 0)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is no integer. Write 1024 or 0x400.") from None


def _shape(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d+)\s*[xX×, ]\s*(\d+)\s*", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is no tile shape. Write ROWSxCOLS, as in 8x16.")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dtype", required=True, help="element type: bf16, fp16, tf32, fp32, int8, uint8, int32")
    add("--stride", required=True, type=_integer, help="in elements")
    add("--arch", default="pvc", help="architecture profile (default: pvc)")
    add("--address", type=_integer, default=0, help="the pointer's value, in bytes")
    add("--row-index", "--row_index", type=_integer, help="of the offset or checked form")
    add("--col-index", "--col_index", type=_integer, help="of the offset or checked form")
    add("--layout", default="row_major", help="row_major (default), col_major or packed")
    add("--use", help="a, b or accumulator")
    add("--shape", type=_shape, metavar="RxC", help="the tile's logical rows and columns")
    add("--height", type=_integer, help="the matrix's stored rows")
    add("--width", type=_integer, help="the elements in one of its stored rows")
    add("--checked", action="store_true", help="judge the _checked form")
    add("--operation", help="load or store, which differ in the compiler's gaps")
    add("--sub-group-size", type=_integer, help="default: the profile's own")
    add("--strict", action="store_true", help="exit 1 on a warning too")
    add("--json", action="store_true", help="print the verdict as JSON")


def run(args: argparse.Namespace) -> int:
    verdict = check(
        args.dtype,
        args.stride,
        arch=args.arch,
        address=args.address,
        row_index=args.row_index,
        col_index=args.col_index,
        layout=args.layout,
        use=args.use,
        shape=args.shape,
        height=args.height,
        width=args.width,
        checked=args.checked,
        operation=args.operation,
        sub_group_size=args.sub_group_size,
    )
    if args.json:
        print(json.dumps({"ok": verdict.ok, **asdict(verdict)}, indent=2))
    else:
        print(verdict)
        if verdict.ok and verdict.warnings:
            print("legal, with warnings")
        if verdict.unchecked:
            print(f"not checked, for lack of an input: {', '.join(verdict.unchecked)}")
    has_failed = not verdict.ok or (args.strict and verdict.warnings)
    return 1 if has_failed else 0

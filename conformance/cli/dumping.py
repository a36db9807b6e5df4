"""The flags --dump and --dump-all of `pyjm conform`."""

import argparse
import os
from pathlib import Path

from pyjm._console import plain_console

from ..dump.folders import require_folder
from ..reports.model import Report
from ..runner.run import Run
from . import outputs


def add_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--dump",
        type=_folder_name,
        metavar="DIR",
        help="write DIR/ID/repro.cpp and a bug report for each case that fails or is excused",
    )
    parser.add_argument(
        "--dump-all", action="store_true", help="with --dump: for passing cases too"
    )


def _folder_name(text: str) -> Path:
    if text.strip() in ("", "-"):
        raise argparse.ArgumentTypeError(f"{text!r} is no folder's name; name one, such as dumps")
    return Path(os.path.expanduser(text))  # noqa: PTH111  (Path's raises for an unknown user)


def require_valid(args: argparse.Namespace) -> None:
    if args.dump:
        require_folder(args.dump, [*outputs.paths(args), args.write_expectations])
    elif args.dump_all:
        raise ValueError("--dump-all needs a folder to write to. Add --dump DIR.")


def dump(run: Run, report: Report, args: argparse.Namespace) -> bool:
    """Returns whether every folder could be written."""
    notes = plain_console(stderr=True)
    notes.print(f"Dumping into {args.dump}.")  # each kernel's listing takes a build
    dumped = run.dump(report, args.dump, everything=args.dump_all)
    notes.print(dumped.summary())
    return not dumped.errors

"""pyjm fetch."""

import argparse
import shlex
from pathlib import Path

from pyjm._compiler.executables import run_program
from pyjm._compiler.isa.fetch import default_folder, fetch_ocloc


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="FOLDER",
        help="where to put it (default: a folder in your home, where pyjm looks by itself)",
    )


def run(args: argparse.Namespace) -> int:
    ocloc = fetch_ocloc(args.folder or default_folder())
    print(f"ocloc {run_program([str(ocloc), '--version']).strip()} is at {ocloc}")
    if args.folder:
        print(f"To use it: export PYJM_OCLOC={shlex.quote(str(ocloc))}")
    return 0

"""The report files that `conform` and `merge` can write."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from pyjm._console import plain_console

from ..reports import terminal
from ..reports.files import is_stream, write_atomically
from ..reports.html_page import report_html
from ..reports.json_format import report_json
from ..reports.junit import report_junit
from ..reports.model import Report
from ..reports.new_expectations import expectations_text

RENDERERS = (report_json, report_junit, report_html)  # in the order of `paths`


def file_name(text: str) -> Path:
    if text == "-":
        raise argparse.ArgumentTypeError("name a file; /dev/stdin and /dev/stdout work too")
    if text.endswith("/") or not text:
        raise argparse.ArgumentTypeError(f"{text!r} names a folder; name a file")
    return Path(os.path.expanduser(text))  # noqa: PTH111  (Path's raises for an unknown user)


def add_junit_and_html(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--junit", type=file_name, metavar="FILE", help="write JUnit XML")
    parser.add_argument(
        "--html", type=file_name, metavar="FILE", help="write one self-contained page"
    )


def add_write_expectations(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--write-expectations",
        type=file_name,
        metavar="FILE",
        help="write the failures as a file for --expectations",
    )


def paths(args: argparse.Namespace) -> list[Path | None]:
    return [args.json, args.junit, args.html]


def write_reports(report: Report, args: argparse.Namespace, *, is_draft: bool = False) -> None:
    for path, render in zip(paths(args), RENDERERS, strict=True):
        # A pipe cannot take a draft back.
        if path and not (is_draft and is_stream(path)):
            write_atomically(path, render(report))
    if args.write_expectations and not is_draft:
        write_atomically(args.write_expectations, expectations_text(report))


def print_summary(report: Report, args: argparse.Namespace) -> None:
    """It makes way for a report that goes to standard output."""
    is_stdout_taken = any(map(is_stdout, [*paths(args), args.write_expectations]))
    terminal.print_summary(plain_console(stderr=is_stdout_taken), report)


def is_stdout(path: Path | None) -> bool:
    with suppress(OSError):
        return path is not None and os.path.samestat(path.stat(), os.fstat(1))
    return False

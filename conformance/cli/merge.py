"""pyjm merge: join the reports of a run's shards."""

import argparse

from ..reports.files import is_stream, require_writable
from ..reports.json_format import read_report
from ..reports.shards import join_shards
from . import outputs
from .withdrawal import withdrawing_on_error


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The exit status is 1 if a shard is missing or unfinished, and 2 if the files are not "
        "shards of one run. Without --strict, failed cases do not change it."
    )
    parser.add_argument("json", type=outputs.file_name, metavar="OUT.json")
    parser.add_argument("shards", type=outputs.file_name, metavar="IN.json", nargs="+")
    parser.add_argument(
        "--strict", action="store_true", help="exit with 1 unless the whole run passed"
    )
    outputs.add_junit_and_html(parser)
    outputs.add_write_expectations(parser)


def run(args: argparse.Namespace) -> int:
    # A file that these two refuse is an input, and so is left as it is.
    require_writable([args.json], inputs=args.shards)
    _refuse_to_overwrite_a_shard(args)
    with withdrawing_on_error(args):
        require_writable([*outputs.paths(args), args.write_expectations], inputs=args.shards)
        report = join_shards([(path, read_report(path)) for path in args.shards])
    outputs.write_reports(report, args)
    outputs.print_summary(report, args)
    return 1 if not report.finished or (args.strict and report.objection()) else 0


def _refuse_to_overwrite_a_shard(args: argparse.Namespace) -> None:
    """As `pyjm merge shard-*.json` would."""
    try:
        shard = None if is_stream(args.json) else read_report(args.json).shard
    except (OSError, ValueError):
        return
    if shard:
        raise ValueError(
            f"{args.json} holds shard {shard}, and would be overwritten. The file to write comes "
            "first: pyjm merge OUT.json IN.json..."
        )

"""pyjm compare: what changed between two runs."""

import argparse

from pyjm._console import plain_console

from ..reports import wording
from ..reports.comparison import Change, changes, kind_of_run
from ..reports.json_format import read_report
from ..reports.model import FAILURES, SUCCESSES, first_difference
from .outputs import file_name

_SHOWN = 50
_KINDS = (
    "Lost passes",
    "Missing passes",
    "Fixed",
    "Other changes",
    "New cases",
    "Other missing cases",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The exit status is 1 if a pass is lost or missing, and 2 if the profile or back end "
        "differ."
    )
    parser.add_argument("old", type=file_name, metavar="OLD.json")
    parser.add_argument("new", type=file_name, metavar="NEW.json")
    parser.add_argument("--all", action="store_true", help=f"list more than {_SHOWN} of a kind")


def run(args: argparse.Namespace) -> int:
    old, new = read_report(args.old), read_report(args.new)
    if difference := first_difference(kind_of_run(old), kind_of_run(new)):
        raise ValueError(
            f"{args.old} and {args.new} differ in {difference}, so their cases do not judge the "
            "same thing. Compare runs with one profile and back end."
        )
    console = plain_console()
    before, after = (
        report.conditions() | {"offset overloads": report.offset_overloads} for report in (old, new)
    )
    for name in before | after:
        if before.get(name) != after.get(name):
            console.print(wording.printable(f"{name}: {before.get(name)} -> {after.get(name)}"))
    for path, report in ((args.old, old), (args.new, new)):
        if not report.finished:
            console.print(f"{path} is from a run that did not finish.", style="yellow")
    if not any(record.outcome in SUCCESSES for record in old.cases):
        console.print(f"{args.old} holds no pass, so none can be lost.", style="yellow")

    changed = changes(old, new)
    with_device = len(old.devices) > 1 or len(new.devices) > 1
    for kind in _KINDS:
        if not (group := [change for change in changed if change.kind == kind]):
            continue
        group.sort(key=lambda change: change.record.outcome not in FAILURES)
        console.print(f"\n{kind}: {len(group):,}", style="red" if group[0].loses_a_pass else "bold")
        shown = group if args.all else group[:_SHOWN]
        print("\n".join(wording.printable(_line(change, with_device)) for change in shown))
        if len(shown) < len(group):
            console.print(f"  ... and {len(group) - len(shown):,} more, which --all lists")
    lost = sum(change.loses_a_pass for change in changed)
    console.print()
    for label, report in (("Old", old), ("New", new)):
        console.print(f"{label}{' (simulated)' * report.simulated}: {wording.tally(report)}")
    if lost:
        console.print(f"Passes lost or missing: {lost:,}.", style="bold red")
    else:
        console.print("No pass was lost." if changed else "No outcome changed.", style="bold green")
    return 1 if lost else 0


def _line(change: Change, with_device: bool) -> str:
    was, now = (record.outcome if record else "absent" for record in (change.old, change.new))
    device = f" on {change.record.device}" if with_device else ""
    message = change.new.message.partition("\n")[0] if change.new else ""
    return f"  {change.record.id}{device}: {was} -> {now}" + (f" ({message})" if message else "")

"""The report on a terminal."""

from collections import Counter
from textwrap import indent

from rich.console import Console
from rich.text import Text

from pyjm._wording import counted

from . import wording
from .coverage import varied
from .model import Record, Report

_FAILURES_SHOWN = 8
_LOG_LINES_SHOWN = 12
_REASONS_SHOWN = 5


def print_facts(console: Console, report: Report) -> None:
    for label, value in wording.facts(report):
        console.print(Text.assemble((f"{label:<18}", "bold"), wording.printable(value)))


def print_summary(console: Console, report: Report) -> None:
    failures = report.failures()
    shown = varied(failures, _FAILURES_SHOWN)
    for record in shown:
        _print_failure(console, record)
    if rest := [record for record in failures if record not in shown]:
        modules = Counter(record.module for record in rest)
        spread = ", ".join(f"{count:,} in {module}" for module, count in modules.most_common())
        console.print(f"... and {len(rest):,} more ({spread}). --html and --json hold them all.\n")
    print_facts(console, report)
    _print_reasons(console, report)
    for stale in report.stale_expectations:
        line = f"Stale expectation on line {stale.line}, {stale.pattern}: {stale.reason}."
        console.print(wording.printable(line), style="yellow")
    console.print(f"\n{wording.scope(report)}")
    objection = report.objection()
    console.print(
        Text.assemble(
            (wording.verdict(report), "bold red" if objection else "bold green"),
            f": {wording.tally(report)} in {wording.duration(report.seconds)}",
            wording.printable(f"; {objection}") if objection and not failures else "",
        )
    )


def _print_failure(console: Console, record: Record) -> None:
    title = wording.printable(f" {record.id} on {record.device}")
    console.print(Text.assemble((record.outcome.upper(), "bold red"), (title, "bold")))
    console.print(indent(wording.explanation(record), "  "))
    log = wording.printable(record.log).splitlines()
    for line in log[:_LOG_LINES_SHOWN]:
        console.print(f"  | {line}", style="dim")
    if len(log) > _LOG_LINES_SHOWN:
        console.print(f"  | ... {len(log) - _LOG_LINES_SHOWN} more lines in reports", style="dim")
    console.print()


def _print_reasons(console: Console, report: Report) -> None:
    """Cases that decided nothing are counted by reason, so that none hides behind a pass."""
    for outcome in ("unsupported", "xfail", "xpass"):
        reasons = Counter(
            wording.excuse(record) or record.message
            for record in report.cases
            if record.outcome == outcome
        )
        for reason, count in reasons.most_common(_REASONS_SHOWN):
            line = wording.printable(reason.partition("\n")[0])
            console.print(Text.assemble((f"{outcome:<18}", "yellow"), f"{count:,} × {line}"))
        if len(reasons) > _REASONS_SHOWN:
            others = counted(len(reasons) - _REASONS_SHOWN, "other reason")
            console.print(f"{'':<18}and {others}, which --html and --json list")

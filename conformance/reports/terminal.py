"""The report on a terminal."""

from collections import Counter
from textwrap import fill, indent

from rich.console import Console
from rich.text import Text

from pyjm._wording import counted

from . import wording
from .causes import Group, failure_groups
from .coverage import results_by_rule
from .model import SUCCESSES, Record, Report

_GROUPS_IN_DETAIL = 8
_GROUPS_NAMED = 30
_LOG_LINES_SHOWN = 12
_REASONS_SHOWN = 5


def print_facts(console: Console, report: Report) -> None:
    for label, value in wording.facts(report):
        console.print(Text.assemble((f"{label:<18}", "bold"), wording.printable(value)))


def print_summary(console: Console, report: Report) -> None:
    failures = report.failures()
    _print_groups(console, failure_groups(report))
    _print_rules(console, report)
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


def _print_groups(console: Console, groups: list[Group]) -> None:
    """The largest groups come last, next to the verdict, each with its simplest case."""
    if rest := groups[_GROUPS_NAMED:]:
        failures = counted(sum(len(group.records) for group in rest), "failure")
        console.print(f"{counted(len(rest), 'small group')} of {failures} in all: see --html.\n")
    for group in reversed(groups[_GROUPS_IN_DETAIL:_GROUPS_NAMED]):
        _print_heading(console, group)
        console.print(wording.printable(f"Simplest: {group.records[0].id}\n"))
    for group in reversed(groups[:_GROUPS_IN_DETAIL]):
        if len(group.records) > 1:
            _print_heading(console, group)
            console.print("The simplest of them:")
        _print_failure(console, group.records[0])


def _print_heading(console: Console, group: Group) -> None:
    title = f"{counted(len(group.records), 'failure')}: {group.symptom}"
    console.print(wording.printable(title), style="bold red")
    console.print(wording.printable(group.heading), style="bold")


def _print_rules(console: Console, report: Report) -> None:
    """A line for each rule that has a failure, and then the others run together."""
    clean = []
    for rule, cell in results_by_rule(report).items():
        if any(outcome in report.failing_outcomes for outcome in cell.counts):
            tally = ", ".join(f"{count:,} {outcome}" for outcome, count in cell.counts.items())
            console.print(Text.assemble((wording.printable(f"Rule {rule:<18} "), "red"), tally))
        else:
            successes = sum(record.outcome in SUCCESSES for record in cell.records)
            clean.append(f"{rule}\N{NO-BREAK SPACE}{successes}/{len(cell.records)}")
    if clean:
        label = f"Rules with no failure ({'built' if report.compile_only else 'passed'}/cases):"
        text = fill(f"{label} {', '.join(clean)}", 100, break_on_hyphens=False)
        console.print(wording.printable(text.replace("\N{NO-BREAK SPACE}", " ")), style="dim")
    console.print()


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

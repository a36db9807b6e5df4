"""The probe's results as a table: for each boundary, a row for each of pyjm's verdicts."""

from collections import defaultdict
from typing import get_args

from rich import box
from rich.console import Console
from rich.table import Table

from ..reports.wording import printable
from ..sweeps.loads_and_stores import DIRECTIONS
from .survey import NO_JUDGEMENT, Observation, Severity, Survey, SweptArgument, tally, value_label


def print_survey(console: Console, survey: Survey) -> None:
    for label, text in survey.facts():
        console.print(printable(f"{label:<18}{text}"))
    for boundary in survey.boundaries:
        console.print(f"\n{boundary.title}", style="bold")
        console.print(_table(boundary, survey.across(boundary)))
    console.print(f"\n{NO_JUDGEMENT}")
    console.print(f"Evidence: {survey.evidence}. {survey.meaning}", style="bold")
    console.print(f"{len(survey.probes):,} accesses: {tally(survey.probes)}")
    if not survey.finished:
        console.print(printable(f"The run did not finish: {survey.stopped_because}"), style="red")


def _table(boundary: SweptArgument, observations: list[Observation]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
    table.add_column("pyjm's verdict", width=25, overflow="fold")
    table.add_column("Loads", width=11)
    table.add_column("Stores", width=11)
    table.add_column(f"{boundary.argument} in {boundary.unit}")
    by_verdict = defaultdict(list)
    for each in sorted(observations, key=lambda each: get_args(Severity).index(each.verdict)):
        by_verdict[each.verdict_in_words].append(each)
    for verdict, group in by_verdict.items():
        tallies = [
            tally(each for each in group if each.direction == direction).replace(", ", "\n")
            for direction in DIRECTIONS
        ]
        values = sorted({each.value for each in group})
        table.add_row(verdict, *tallies, " ".join(map(value_label, values)))
    return table

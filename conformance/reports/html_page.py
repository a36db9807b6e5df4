"""The report as one HTML page, with no script and nothing to fetch."""

import re
from collections import defaultdict
from pathlib import Path

import jinja2

from . import wording
from .causes import Group, failure_groups
from .coverage import coverage_tables, results_by_rule, varied
from .model import Record, Report

# A browser cannot lay out a map for each of tens of thousands of failures.
_IN_DETAIL = 300


def report_html(report: Report) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = "{:,}".format
    groups = failure_groups(report)
    samples = [_sample_of(group, groups) for group in groups]
    shown = [
        it for group, more in zip(groups, samples, strict=True) for it in (group.records[0], *more)
    ]
    numbers = {record: number for number, record in enumerate(shown)}
    # A cell of the matrix leads to a failure of its own if one is shown, and otherwise to a group.
    anchors: dict[tuple[str, str], str] = {}
    for record, number in numbers.items():
        anchors.setdefault((record.row, record.column), f"failure-{number}")
    for number, group in enumerate(groups):
        for record in group.records:
            anchors.setdefault((record.row, record.column), f"group-{number}")
    page = templates.get_template("report.html").render(
        report=report,
        wording=wording,
        tables=coverage_tables(report),
        failing_outcomes=report.failing_outcomes,
        groups=list(zip(groups, samples, strict=True)),
        rules=results_by_rule(report),
        numbers=numbers,
        anchors=anchors,
        undecided=_by_reason(report),
        map_runs=_map_runs,
    )
    return wording.printable(page)


def _sample_of(group: Group, groups: list[Group]) -> list[Record]:
    """The cases that are shown in full beside the simplest. The groups share the room evenly."""
    return varied(group.records[1:], max(_IN_DETAIL // len(groups) - 1, 0))


def _by_reason(report: Report) -> dict[tuple[str, str], list[Record]]:
    groups: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in report.cases:
        has_decided = record.outcome in report.failing_outcomes
        if record.outcome in ("xfail", "xpass", "unsupported") and not has_decided:
            groups[record.outcome, wording.excuse(record) or record.message].append(record)
    for record in report.passes_with_forbidden_messages():
        groups[record.outcome, wording.forbidden_messages(record)].append(record)
    return dict(sorted(groups.items()))


def _map_runs(cell_map: tuple[str, ...]) -> list[tuple[int, int, int]]:
    """Row, column and length of each run of wrong cells."""
    return [
        (row, run.start(), len(run[0]))
        for row, line in enumerate(cell_map)
        for run in re.finditer(r"[^.]+", line)
    ]

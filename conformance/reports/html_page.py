"""The report as one HTML page, with no script and nothing to fetch."""

import re
from collections import defaultdict
from pathlib import Path

import jinja2

from . import wording
from .coverage import coverage_tables, varied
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
    failures = report.failures()
    detailed = varied(failures, _IN_DETAIL)
    anchors: dict[tuple[str, str], int] = {}
    for number, record in enumerate(detailed):
        anchors.setdefault((record.row, record.column), number)
    shown = set(detailed)
    page = templates.get_template("report.html").render(
        report=report,
        wording=wording,
        tables=coverage_tables(report),
        failing_outcomes=report.failing_outcomes,
        detailed=detailed,
        other_failures=[record for record in failures if record not in shown],
        anchors=anchors,
        undecided=_by_reason(report),
        map_runs=_map_runs,
    )
    return wording.printable(page)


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

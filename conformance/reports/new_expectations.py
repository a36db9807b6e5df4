"""A run's failures as an expectations file, under which the same run would pass."""

from collections import defaultdict
from dataclasses import replace

from . import wording
from .causes import failure_groups
from .expectations import Expectations
from .model import FAILURES, FORMAT, Report


def expectations_text(report: Report) -> str:
    """It includes what the run's own expectations excused, but not what pyjm itself excuses."""
    unexcused = tuple(map(Expectations().apply, report.cases))
    report = replace(report, cases=unexcused, strict=False)
    lines = [f"# format {FORMAT}"]
    lines += [_comment(f"{label}: {value}") for label, value in wording.facts(report)]
    if not report.finished:
        lines.append("# The run did not finish, so failures may be missing here.")
    for group in failure_groups(report):
        lines += ["", _comment(f"Cases: {group.heading}")]
        outcomes = defaultdict(set)  # a case may fail differently on two devices
        for record in group.records:
            if record.stage != "unproven":
                outcomes[record.id].add(record.outcome)
        if not outcomes:
            lines.append("# No kernel was proven to run in these cases, which nothing can excuse.")
        for case_id in sorted(outcomes):
            named = " ".join(outcome for outcome in FAILURES if outcome in outcomes[case_id])
            lines.append(f"{case_id}  {named}  {_comment(group.symptom)}")
    return "\n".join(lines) + "\n"


def _comment(text: str) -> str:
    return f"# {' '.join(wording.printable(text).split())}"

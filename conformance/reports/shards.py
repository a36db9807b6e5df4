"""Joins the shards of one run."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .expectations import NO_LONGER_FAILS, Expectation
from .model import Record, Report, Shard, StaleExpectation, first_difference, selection_digest

_MISSING_SHARDS_NAMED = 20


def join_shards(parts: Sequence[tuple[Path, Report]]) -> Report:
    """If a shard is missing or unfinished, the result is an unfinished report that says so."""
    by_index = _require_one_run(parts)
    reports = [by_index[index] for index in sorted(by_index)]
    count = _shard_of(reports[0]).count
    absent = (str(index) for index in range(1, count + 1) if index not in by_index)
    faults = [
        f"shard {index}/{count} is missing" for index in islice(absent, _MISSING_SHARDS_NAMED)
    ]
    faults += [
        f"shard {_shard_of(report)} did not finish"
        for report in reports
        if not report.finished or len(report.cases) < report.planned
    ]
    cases = sorted(
        (record for report in reports for record in report.cases),
        key=lambda record: (record.id, record.device),
    )
    # Each shard vouches only for itself. The digest says what they must add up to.
    selection = reports[0].selection
    if not faults and selection and selection != selection_digest(case.id for case in cases):
        faults.append("the shards do not hold exactly the cases that the run selected")
    devices = {device.id: device for report in reports for device in report.devices}
    used = {record.device for record in cases} or devices.keys()  # a shard may be empty
    return replace(
        reports[0],
        shard=None,
        strict=any(report.strict for report in reports),
        devices=tuple(device for device in devices.values() if device.id in used),
        started=min(report.started for report in reports),
        seconds=round(sum(report.seconds for report in reports), 2),
        finished=not faults,
        stopped_because=", ".join(faults),
        planned=sum(report.planned for report in reports),
        kernels=sum(report.kernels for report in reports),
        stale_expectations=_stale_in_the_whole(reports, cases),
        rules={key: text for report in reports for key, text in report.rules.items()},
        cases=tuple(cases),
    )


def _shard_of(report: Report) -> Shard:
    return report.shard or Shard(1, 1)


def _conditions(report: Report) -> dict[str, object]:
    return {"the number of shards": _shard_of(report).count} | report.conditions()


def _require_one_run(parts: Sequence[tuple[Path, Report]]) -> dict[int, Report]:
    first_path, first = parts[0]
    paths: dict[int, Path] = {}
    owners: dict[str, int] = {}
    for path, report in parts:
        if difference := first_difference(_conditions(first), _conditions(report)):
            raise ValueError(
                f"{first_path} and {path} are not shards of one run: they differ in {difference}. "
                "Run every shard with one command, changing only --shard and the file names."
            )
        shard = _shard_of(report)
        if not 1 <= shard.index <= shard.count:
            raise ValueError(f"{path} is damaged: there is no shard {shard}.")
        if shard.index in paths:
            raise ValueError(
                f"{paths[shard.index]} and {path} are both shard {shard}. Name each shard once."
            )
        paths[shard.index] = path
        for record in report.cases:
            if (owner := owners.setdefault(record.id, shard.index)) != shard.index:
                raise ValueError(
                    f"{paths[owner]} and {path} both hold {record.id}, so they are not shards of "
                    "one run."
                )
    return {_shard_of(report).index: report for _, report in parts}


def _stale_in_the_whole(
    reports: Sequence[Report], cases: Sequence[Record]
) -> tuple[StaleExpectation, ...]:
    """A pattern whose cases all passed in one shard may still be needed for another's."""
    not_passing = [case.id for case in cases if case.outcome not in ("xpass", "unsupported")]
    lines = {stale for report in reports for stale in report.stale_expectations}
    return tuple(
        stale
        for stale in sorted(lines, key=lambda stale: (stale.line, stale.pattern))
        if stale.reason != NO_LONGER_FAILS
        or not any(map(Expectation(stale.line, stale.pattern).matches, not_passing))
    )

"""What changed between two runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from .model import SUCCESSES, Record, Report


@dataclass(frozen=True)
class Change:
    old: Record | None
    new: Record | None

    @property
    def record(self) -> Record:
        record = self.new or self.old
        assert record is not None
        return record

    @property
    def loses_a_pass(self) -> bool:
        return _succeeded(self.old) and not _succeeded(self.new)

    @property
    def kind(self) -> str:
        if self.loses_a_pass:
            return "Lost passes" if self.new else "Missing passes"
        if not self.old:
            return "New cases"
        if not self.new:
            return "Other missing cases"
        return "Fixed" if _succeeded(self.new) and not _succeeded(self.old) else "Other changes"


def _succeeded(record: Record | None) -> bool:
    return record is not None and record.outcome in SUCCESSES


def kind_of_run(report: Report) -> dict[str, object]:
    """Runs that differ in these judge different things, and cannot be compared."""
    return {
        "profile": report.arch,
        "back end": report.backend,
        "--compile-only": report.compile_only,
    }


def changes(old: Report, new: Report) -> list[Change]:
    before, after = _by_case(old), _by_case(new)
    return [
        Change(was, now)
        for case_id in sorted(before.keys() | after.keys())
        for was, now in _pairs(before[case_id], after[case_id])
        if not was or not now or was.outcome != now.outcome
    ]


def _by_case(report: Report) -> dict[str, dict[str, Record]]:
    cases: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in report.cases:
        cases[record.id][record.device] = record
    return cases


def _pairs(
    old: dict[str, Record], new: dict[str, Record]
) -> Iterator[tuple[Record | None, Record | None]]:
    """By device where both runs have it, and else in order: a job rarely gets one GPU twice."""
    yield from ((old[device], new[device]) for device in old if device in new)
    yield from zip_longest(
        [old[device] for device in sorted(old) if device not in new],
        [new[device] for device in sorted(new) if device not in old],
    )

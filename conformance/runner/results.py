"""The results of the run in progress, kept safe as they come."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..reports.expectations import Expectations
from ..reports.files import is_stream, write_atomically
from ..reports.journal import Journal
from ..reports.json_format import report_json
from ..reports.model import FAILURES, Record, Report

STILL_RUNNING = "still running, or killed"

_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_SHARE_OF_TIME_FOR_CHECKPOINTS = 0.02


class Results:
    """Each record goes to the journal at once, and to the JSON report every now and then."""

    def __init__(
        self,
        so_far: Report,
        expectations: Expectations,
        json_path: Path | None,
        journal: Journal | None,
        on_record: Callable[[Record], None],
        command_for: Callable[[Record], str],
    ) -> None:
        self._head = replace(so_far, cases=())
        self._expectations = expectations
        self._json_path = None if json_path and is_stream(json_path) else json_path
        self._journal = None
        self._on_record = on_record
        self._command_for = command_for
        self._records: dict[tuple[str, str], Record] = {}
        self._started = time.monotonic()
        self._next_checkpoint = 0.0
        self._saved = len(so_far.cases)
        self._newly_failed: list[Record] = []
        for record in so_far.cases:
            self.add(record)
        self._newly_failed.clear()
        self._journal = journal

    def has(self, device: str, case_id: str) -> bool:
        return (case_id, device) in self._records

    def add(self, record: Record) -> None:
        if self.has(record.device, record.id):  # it finished just as its time ran out
            return
        record = self._expectations.apply(record)
        if record.outcome in FAILURES or record.excuse:
            record = replace(record, reproduce=self._command_for(record))
        self._records[record.id, record.device] = record
        if record.outcome in FAILURES:
            self._newly_failed.append(record)
        if self._journal:
            self._journal.append(record)
        self._on_record(record)

    def newly_failed(self) -> list[Record]:
        """The failures that this has not returned before, and that no earlier run had."""
        failed, self._newly_failed = self._newly_failed, []
        return failed

    def amend(self, record: Record) -> None:
        """Replaces a result with one that says more."""
        self._records[record.id, record.device] = record

    def plan_more(self, results: int, *, kernels: int) -> None:
        head = self._head
        self._head = replace(head, planned=head.planned + results, kernels=head.kernels + kernels)

    @property
    def is_complete(self) -> bool:
        return len(self._records) == self._head.planned

    def report(self, stopped_because: str) -> Report:
        """`stopped_because` is used only if results are missing."""
        records = self._records.copy()  # the watchdog's thread calls this too
        finished = len(records) == self._head.planned
        return replace(
            self._head,
            cases=tuple(records[key] for key in sorted(records)),
            finished=finished,
            stopped_because="" if finished else stopped_because,
            seconds=round(self._head.seconds + time.monotonic() - self._started, 2),
        )

    def save(self, report: Report) -> None:
        if self._json_path:
            write_atomically(self._json_path, report_json(report))

    def checkpoint(self) -> None:
        now = time.monotonic()
        if not self._json_path or now < self._next_checkpoint or self._saved == len(self._records):
            return
        self._saved = len(self._records)
        self.save(self.report(STILL_RUNNING))
        pause = (time.monotonic() - now) / _SHARE_OF_TIME_FOR_CHECKPOINTS
        self._next_checkpoint = now + max(pause, _SECONDS_BETWEEN_CHECKPOINTS)

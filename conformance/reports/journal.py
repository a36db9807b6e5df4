"""The results of a run in progress, appended one by one, so that a kill loses none of them."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .files import write_atomically
from .json_format import decode, record_json
from .model import Record, Report


class Journal:
    """The first line is the report without its cases, and each later line is a case."""

    def __init__(self, path: Path, so_far: Report) -> None:
        self._path = path
        head = json.dumps(replace(so_far, cases=()), default=vars)
        write_atomically(path, "\n".join([head, *map(record_json, so_far.cases), ""]))
        self._file = path.open("a", encoding="utf-8", buffering=1)

    def append(self, record: Record) -> None:
        with suppress(OSError):  # a full disk costs --resume, but not the run
            self._file.write(record_json(record) + "\n")

    def close(self, *, keep: bool) -> None:
        with suppress(OSError):
            self._file.close()
        if not keep:
            self._path.unlink(missing_ok=True)


def read_journal(path: Path) -> Report:
    head, _, rest = path.read_bytes().partition(b"\n")
    try:
        report = decode(Report, json.loads(head), "report")
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}. Run again without --resume.") from None
    records = {}
    for line in rest.splitlines():
        with suppress(ValueError):  # cut short by the kill: that case runs again
            record = decode(Record, json.loads(line), "case")
            records[record.id, record.device] = record
    return replace(report, cases=tuple(records.values()))

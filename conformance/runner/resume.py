"""Where a run keeps its journal, and what --resume takes from the run before."""

from dataclasses import replace
from pathlib import Path

from pyjm._compiler import cache

from ..reports.files import is_stream
from ..reports.journal import read_journal
from ..reports.json_format import read_report
from ..reports.model import Report, first_difference


def _conditions(report: Report) -> dict[str, object]:
    devices = [device.id for device in report.devices]
    return {"--shard": str(report.shard or ""), "--device": devices} | report.conditions()


def journal_path(report: Report, json_path: Path | None) -> Path:
    """Beside the report, which a requeued job can see from any node; or else in the cache."""
    if json_path and not is_stream(json_path):
        return json_path.with_name(f"{json_path.name}.journal")
    return cache.folder().parent / "runs" / f"{cache.key_of(_conditions(report))[:32]}.journal"


def resumed(fresh: Report, json_path: Path | None) -> Report:
    """`fresh`, with the results that an earlier run under the same conditions left."""
    if (path := journal_path(fresh, json_path)).exists():
        earlier = read_journal(path)
    elif json_path and json_path.exists() and not is_stream(json_path):
        path, earlier = json_path, read_report(json_path)
    else:
        return fresh
    if not earlier.cases:
        return fresh
    if difference := first_difference(_conditions(earlier), _conditions(fresh)):
        raise ValueError(
            f"cannot resume from {path}: that run and this one differ in {difference}. Repeat its "
            "command, or leave out --resume to start again."
        )
    seconds = earlier.seconds or sum(record.seconds for record in earlier.cases)
    return replace(fresh, cases=earlier.cases, started=earlier.started, seconds=seconds)

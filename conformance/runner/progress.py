"""A bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress

from pyjm._console import plain_console

from ..reports import wording
from ..reports.model import FAILURES, Record

_SECONDS_BETWEEN_LINES = 30
_FAILURES_ANNOUNCED = 20


@contextmanager
def shown_progress(total: int | None) -> Iterator[Callable[[Record], None]]:
    """Yields the function to call with each result. A run with a time limit has no total."""
    console = plain_console(stderr=True)
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=300,  # results come in bursts, one for each build
        redirect_stdout=False,
        disable=not console.is_interactive,
    )
    task = bar.add_task("cases", total=total)
    done = failures = 0
    last_line = time.monotonic()

    def advance(record: Record) -> None:
        nonlocal done, failures, last_line
        done += 1
        if record.outcome in FAILURES:
            failures += 1
            bar.update(task, description=f"cases, [red]{failures:,} failed")
            if failures <= _FAILURES_ANNOUNCED:
                console.print(wording.printable(f"{record.outcome}: {record.id}"), style="red")
        bar.advance(task)
        if bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            of_total = "" if total is None else f" of {total:,}"
            console.print(f"{done:,}{of_total} cases, {failures:,} failed")

    if bar.disable:
        yield advance
    else:
        with bar:
            yield advance

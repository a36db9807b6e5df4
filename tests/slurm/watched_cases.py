"""Some of the suite's cases. Each notes when it starts and ends, and one waits for a requeue."""

import os
import signal
from dataclasses import replace
from pathlib import Path

from pyjm.conformance.harness.accesses import assert_moves_the_tile
from pyjm.conformance.sweeps.loads_and_stores import loads_and_stores
from pyjm.testing import for_each

REQUEUED_TASK = "2"
CASES_BEFORE_THE_REQUEUE = 3


def cases(arch, level):
    """Four kernels, which makes one for each shard."""
    tested = [
        f"{direction}.accumulator.fp32.8x16.row_major.{form}.global.sg16."
        for direction in ("load", "store")
        for form in ("regular", "offset")
    ]
    of_suite = loads_and_stores(arch, "quick")
    wanted = [each for each in of_suite if getattr(each, "id", "").startswith(tuple(tested))]
    return [replace(case, rule=None) for case in wanted]


def noted(event):
    """The task and the case ID of each time that this happened."""
    path = Path.home() / event
    return [line.split() for line in path.read_text().splitlines()] if path.exists() else []


def note(event, task, case):
    with (Path.home() / event).open("a") as file:
        file.write(f"{task} {case.id}\n")


@for_each(cases)
def test_watched(device, access, at):
    task = os.environ["SLURM_ARRAY_TASK_ID"]
    note("started", task, device.case)
    done = sum(each == task for each, _ in noted("ended"))
    is_first_try = "SLURM_RESTART_COUNT" not in os.environ
    if is_first_try and (task, done) == (REQUEUED_TASK, CASES_BEFORE_THE_REQUEUE):
        note("waiting", task, device.case)
        signal.pause()
    assert_moves_the_tile(device, access, at)
    note("ended", task, device.case)

"""The temporary folder through which a run's processes tell each other what outlives them."""

import fcntl
import hashlib
import json
import math
import os
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..reports.model import Outcome, Stage
from .plan import Plan

_LOG_BYTES = 8000

StepKind = Literal["start", "case", "source", "build", "idle", "retired"]


@dataclass(frozen=True)
class Step:
    """What a worker is doing, and so what is to blame if it dies or overruns."""

    kind: StepKind
    subject: str = ""  # a case's ID, or a build's key
    limit: float = math.inf
    started: float = 0.0  # on the monotonic clock, which all processes of a machine share

    def is_overdue(self) -> bool:
        return time.monotonic() > self.started + self.limit


@dataclass(frozen=True)
class Failure:
    """Why a case did not pass. These are fields of its record."""

    outcome: Outcome
    stage: Stage
    message: str
    log: str = ""
    cell_map: tuple[str, ...] = ()


def shortened(log: str) -> str:
    """A compiler's first error is at the start, and a crash's last words are at the end."""
    if len(log) <= _LOG_BYTES:
        return log.strip()
    return f"{log[: _LOG_BYTES // 2]}\n[...]\n{log[-_LOG_BYTES // 2 :]}".strip()


class WorkerFiles:
    """One worker's current step and its output. The worker writes them; the controller reads."""

    def __init__(self, folder: Path, worker: str) -> None:
        self._step = os.open(folder / f"{worker}.step", os.O_RDWR | os.O_CREAT, 0o600)
        self._output = os.open(
            folder / f"{worker}.log", os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600
        )

    def begin(
        self, kind: StepKind, subject: str = "", limit: float = math.inf, spent: float = 0
    ) -> None:
        """`spent` is how much of the time limit an earlier part of this step has used."""
        line = json.dumps([kind, subject, limit, time.monotonic() - spent]) + "\n"
        os.pwrite(self._step, line.encode(), 0)

    def step(self) -> Step:
        try:
            return Step(*json.loads(os.pread(self._step, 4096, 0).partition(b"\n")[0]))
        except ValueError:  # read in the middle of a write
            return Step("idle")

    def capture_output(self) -> None:
        """Takes over stdout and stderr themselves, since drivers do not print through Python."""
        os.dup2(self._output, 1)
        os.dup2(self._output, 2)

    def take_output(self) -> str:
        if not (size := os.fstat(self._output).st_size):
            return ""
        start = max(0, size - 100 * _LOG_BYTES)
        output = os.pread(self._output, size - start, start)
        os.ftruncate(self._output, 0)
        return shortened(output.decode(errors="replace"))

    def close(self) -> None:
        os.close(self._step)
        os.close(self._output)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._plan_file = folder / "plan"

    def write_plan(self, plan: Plan) -> None:
        self._plan_file.write_bytes(pickle.dumps(plan))

    def read_plan(self) -> Plan:
        plan: Plan = pickle.loads(self._plan_file.read_bytes())
        return plan

    def files_of(self, worker: str) -> WorkerFiles:
        return WorkerFiles(self.folder, worker)

    @staticmethod
    def build_key(*parts: str) -> str:
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:32]

    @contextmanager
    def sole_builder(self, key: str) -> Iterator[None]:
        """Other workers wait, and then find the build in the cache or among the failures."""
        with (self.folder / f"{key}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def record_failure(self, key: str, failure: Failure) -> None:
        draft = self.folder / f"{key}.{os.getpid()}"
        draft.write_bytes(pickle.dumps(failure))
        draft.replace(self.folder / f"{key}.failure")

    def failure_of(self, key: str) -> Failure | None:
        try:
            failure: Failure = pickle.loads((self.folder / f"{key}.failure").read_bytes())
        except FileNotFoundError:
            return None
        return failure

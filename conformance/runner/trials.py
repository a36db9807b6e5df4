"""Runs generated programs one at a time, in a child process that may crash or hang.

Unlike a run's workers, the child takes its next program only when the last result is known.
"""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Self

from pyjm._testing.cases import Case

from ..generator.variants import Variant
from ..plugin.batches import Build, group_builds, kernels_of
from ..plugin.catalogue import suite
from ..plugin.execute import Executor, record_of
from ..plugin.plan import Settings
from ..plugin.workspace import Failure, Workspace
from ..reports.model import Record
from ..sweeps.programs import case_of
from .worker import prepare_to_die

_NAME = "trials"  # of the child, in the workspace
_START_SECONDS = 600
_POLL_SECONDS = 0.1


class CannotTry(Exception):
    """The child ended, and no program is to blame."""


class Trials:
    def __init__(self, settings: Settings, device: str) -> None:
        self._settings, self._device = settings, device
        self._folder = tempfile.TemporaryDirectory(prefix="pyjm-", ignore_cleanup_errors=True)
        self._workspace = Workspace(Path(self._folder.name))
        self._files = self._workspace.files_of(_NAME)
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._files.close()
        self._folder.cleanup()

    def run_each(
        self, variants: Iterable[Variant], in_a_build: int
    ) -> Iterator[tuple[Variant, Record]]:
        """A program is run when its result is asked for, and is compiled with the next few."""
        remaining = iter(variants)
        while batch := list(islice(remaining, in_a_build)):
            cases = list(map(case_of, batch))
            builds = group_builds(kernels_of(cases).values(), lambda _: False)
            for variant, case in zip(batch, cases, strict=True):
                yield variant, self._run(case, next(it for it in builds if case.kernel in it))

    def _run(self, case: Case, build: Build) -> Record:
        while True:
            process, connection = self._child = self._child or self._start()
            with suppress(EOFError, OSError):
                connection.send((case.id, build))
                while not self._files.step().is_overdue():
                    if connection.poll(_POLL_SECONDS):
                        record: Record = connection.recv()
                        if record.stage in ("launch", "run"):  # its device context may be lost
                            self._stop()
                        return record
            step = self._files.step()
            self._stop()
            failure = Failure("crash", "run", f"crashed with status {process.returncode}")
            if step.is_overdue():
                failure = Failure("timeout", "run", f"did not finish in {step.limit:g} s")
            failure = replace(failure, log=self._files.take_output())
            if step.kind == "case":
                return record_of(case, self._device, self._settings, failure)
            if step.kind != "source" and step.kind != "build":
                raise CannotTry(failure.message)
            # The next child finds this, and splits the build or fails the case.
            self._workspace.record_failure(step.subject, replace(failure, stage=step.kind))

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        self._files.begin("start", limit=_START_SECONDS)
        near, far = Pipe()
        with far:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[far.fileno()],
                start_new_session=True,  # so that it can be killed with its compilers
                env=os.environ | {"TMPDIR": str(self._workspace.folder)},
            )
        near.send((self._settings, self._device, self._workspace))
        return process, near

    def _stop(self) -> None:
        if self._child:
            (process, connection), self._child = self._child, None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            connection.close()


def _serve(connection: Connection) -> None:
    settings, device, workspace = connection.recv()
    files = workspace.files_of(_NAME)
    files.capture_output()
    prepare_to_die()
    executor = Executor(settings, device, workspace, files)
    catalogue = suite(settings.arch, settings.level)
    while True:
        case_id, build = connection.recv()
        case, test = catalogue.find_unlisted(case_id) or sys.exit(f"no case {case_id}")
        assert case.kernel is not None
        executor.begin(case, build)
        error = None
        try:
            executor.require_support()
            if settings.compile_only:
                executor.compile(case.kernel)
            else:
                test.call(executor.device_for(case))
        except Exception as raised:
            error = raised
        record = executor.finish(error)
        files.begin("idle")
        connection.send(record)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))

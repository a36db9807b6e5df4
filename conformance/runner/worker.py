"""The pytest plugin of a worker process: the plan is its one test file, and cases are its items."""

import ctypes
import faulthandler
import os
import resource
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pyjm._errors import DiskFullError

from ..case import Case
from ..plugin.batches import Build, kernels_of
from ..plugin.execute import Executor
from ..plugin.workspace import Workspace
from ..reports.json_format import record_json
from ..reports.model import FAILURES
from .selection import catalogue_named, one_for_each_kernel

# Drivers hold on to what they have compiled, and only a new process gives it back.
_RESIDENT_BYTES_TO_RETIRE_AT = 2 << 30
_PR_SET_PDEATHSIG = 1


def pytest_configure(config: pytest.Config) -> None:
    if assignment := getattr(config, "workerinput", None):
        config.pluginmanager.register(Worker(Workspace(config.rootpath), assignment))


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, build: Build, worker: "Worker", **keywords: Any) -> None:
        super().__init__(name=case.id, **keywords)
        self._case, self._build, self._worker = case, build, worker

    def runtest(self) -> None:
        try:
            record = self._worker.executor.run(self._case, self._build)
        except DiskFullError as error:
            self._send(failed=True, stop_because=str(error))
        else:
            self._send(failed=record.outcome in FAILURES, record=record_json(record))

    def _send(self, *, failed: bool, stop_because: str = "", record: str = "") -> None:
        report = pytest.TestReport(
            self.nodeid,
            location=("", None, ""),
            keywords={},
            outcome="failed" if failed else "passed",
            longrepr=None,
            when="call",
            stop_because=stop_because,
            record=record,
        )
        self.config.hook.pytest_runtest_logreport(report=report)


class PlanFile(pytest.File):
    def __init__(self, *, worker: "Worker", **keywords: Any) -> None:
        super().__init__(**keywords)
        self._worker = worker

    def collect(self) -> Iterator[CaseItem]:
        plan = self._worker.plan
        settings = plan.settings
        cases = catalogue_named(settings.catalogue).cases(settings.arch, settings.level)
        if settings.compile_only:
            cases = one_for_each_kernel(cases)
        by_id, kernels = {case.id: case for case in cases}, kernels_of(cases)
        for batch in plan.batches:
            build = [kernels[name] for name in batch.kernels]
            for case_id in batch.cases:
                yield CaseItem.from_parent(
                    self, case=by_id[case_id], build=build, worker=self._worker
                )


class Worker:
    def __init__(self, workspace: Workspace, assignment: dict[str, Any]) -> None:
        self._files = workspace.files_of(assignment["workerid"])
        self._files.capture_output()
        _prepare_to_die()
        self.plan = workspace.read_plan()
        device = self.plan.devices[assignment["device"]]
        self.executor = Executor(self.plan.settings, device, workspace, self._files)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PlanFile | None:
        if file_path.name != Workspace.PLAN_FILE:
            return None
        return PlanFile.from_parent(parent, path=file_path, worker=self)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            os.write(2, report.longreprtext.encode())
            os._exit(1)

    def pytest_collection_finish(self) -> None:
        self._files.take_output()
        self._files.begin("idle")

    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        """Cases have no fixtures, and pytest's three phases would cost more than most cases do."""
        item.runtest()
        if self.executor.device_is_suspect or _resident_bytes() > _RESIDENT_BYTES_TO_RETIRE_AT:
            # A lost device context would fail every later case. xdist starts a replacement.
            self._files.begin("retired")
            os._exit(0)
        return True


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()


def _prepare_to_die() -> None:
    faulthandler.enable(2, all_threads=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a bad driver would fill the disk
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # xdist would take it for the end of the run
    # After a `kill -9` of the controller, no worker may keep the device busy.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

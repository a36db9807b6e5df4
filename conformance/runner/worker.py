"""The plugin of a supervised worker process: it runs the plan's cases, and sends their records."""

import ctypes
import faulthandler
import gc
import os
import resource
import signal
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

import pytest_pyjm
from pyjm._errors import DiskFullError
from pyjm._testing.cases import Case

from ..plugin.batches import Build
from ..plugin.execute import Executor
from ..plugin.functions import Function
from ..plugin.hooks import RECORD, CasePlugin
from ..plugin.workspace import Workspace
from ..reports.json_format import record_json
from ..reports.model import FAILURES

# The `user_properties` by which a test's reports tell the supervisor more than pytest knows.
RECORD_PROPERTY = "pyjm record"
STOP_PROPERTY = "pyjm stops because"

# Drivers hold on to what they have compiled, and only a new process gives it back.
_RESIDENT_BYTES_TO_RETIRE_AT = 2 << 30
_PR_SET_PDEATHSIG = 1


def pytest_configure(config: pytest.Config) -> None:
    if assignment := getattr(config, "workerinput", None):
        config.option.tbstyle = "native"  # nobody reads pytest's own, and the others are slow
        config.pluginmanager.register(WorkerPlugin(assignment), pytest_pyjm.PLUGIN_NAME)


class WorkerPlugin(CasePlugin):
    def __init__(self, assignment: dict[str, Any]) -> None:
        workspace = Workspace(Path(assignment["workspace"]))
        self._files = workspace.files_of(assignment["workerid"])
        self._files.capture_output()
        prepare_to_die()
        self._plan = plan = workspace.read_plan()
        self._builds = {case_id: batch.kernels for batch in plan.batches for case_id in batch.cases}
        device = plan.devices[assignment["device"]]
        super().__init__(plan.settings, Executor(plan.settings, device, workspace, self._files))

    def build_of(self, case: Case) -> Build:
        return self._builds[case.id]

    def cases_of(self, function: Function) -> list[Case]:
        return [case for case in super().cases_of(function) if case.id in self._builds]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if not self.settings.compile_only:
            return super().pytest_generate_tests(metafunc)
        cases = self._plan.kernel_cases
        values = [(self.executor.compile, case.kernel) for case in cases]
        return self.parametrize(metafunc, cases, ("compile_and_check", "kernel"), values)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            _exit_saying(report.longreprtext)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """The scheduler names an item by its place in the plan."""
        by_id = {case.id: item for item in items if (case := self.case_of(item))}
        if missing := self._builds.keys() - by_id.keys():
            _exit_saying(
                f"pytest did not find the case {min(missing)}. A file must give the same cases "
                "each time that it is imported, and they may take no fixture that has params."
            )
        items[:] = [by_id[case_id] for case_id in self._plan.case_ids()]

    def pytest_collection_finish(self) -> None:
        gc.freeze()  # the items live to the end, and scanning them again would slow every case
        self._files.take_output()
        self._files.begin("idle")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Adds to what pytest is about to report. The record goes with a test's last report."""
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, DiskFullError):
            item.user_properties.append((STOP_PROPERTY, str(error)))
        elif call.when == "teardown" and (record := item.stash.get(RECORD, None)):
            if error is not None and record.outcome not in FAILURES:  # from a fixture
                record = self.executor.finish(error)
            item.user_properties.append((RECORD_PROPERTY, record_json(record)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, object, object]:
        result = yield
        if self.executor.device_is_suspect or _resident_bytes() > _RESIDENT_BYTES_TO_RETIRE_AT:
            # A lost device context would fail every later case. xdist starts a replacement.
            self._files.begin("retired")
            os._exit(0)
        self._files.begin("idle")
        return result


def _exit_saying(last_words: str) -> None:
    os.write(2, last_words.encode(errors="replace"))
    os._exit(1)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()


def prepare_to_die() -> None:
    faulthandler.enable(2, all_threads=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a bad driver would fill the disk
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # xdist would take it for the end of the run
    # After a `kill -9` of the controller, no worker may keep the device busy.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

"""The controller's pytest plugin: it gathers records, ends what overruns, and lays the blame."""

import json
import os
import signal
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NoReturn

import execnet
import pytest
from xdist.workermanage import WorkerController

from pyjm._compiler.disk_space import disk_full_error, is_disk_full, require_disk_space
from pyjm._interruption import STOP_SIGNALS
from pyjm._testing.cases import Case

from ..plugin.execute import record_of
from ..plugin.plan import Plan
from ..plugin.workspace import Failure, Step, StepKind, WorkerFiles, Workspace
from ..reports.json_format import decode
from ..reports.model import Record, Stage
from .results import Results
from .scheduler import BatchScheduler, device_of
from .worker import RECORD_PROPERTY, STOP_PROPERTY

_BLAMELESS_DEATHS_A_WORKER = 3
_START_SECONDS = 600
_SECONDS_FOR_OUR_OWN_SIGNAL = 1
_STAGES: dict[StepKind, Stage] = {"source": "source", "build": "build"}

# In a session of its own, a worker can be killed with its compilers, and Ctrl-C is ours alone.
_DETACH = "import os; os.setsid(); channel.send(os.getpid())"


@dataclass
class _Worker:
    pid: int
    files: WorkerFiles
    overran: Step | None = None

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)

    def cause_of_death(self) -> str:
        try:
            status = os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT)  # execnet reaps it
        except ChildProcessError:
            status = None
        if status is None:
            return "died"
        if status.si_code == os.CLD_EXITED:
            return f"exited with status {status.si_status}"
        if status.si_status in STOP_SIGNALS:
            # A batch scheduler signals every process. If our turn comes, the case is not to blame.
            time.sleep(_SECONDS_FOR_OUR_OWN_SIGNAL)
        return f"died of signal {status.si_status} ({signal.strsignal(status.si_status)})"


class Supervisor:
    def __init__(
        self,
        plan: Plan,
        cases: Mapping[str, Case],
        scheduler: BatchScheduler,
        workspace: Workspace,
        results: Results,
    ) -> None:
        self._plan = plan
        self._cases = cases
        self._scheduler = scheduler
        self._workspace = workspace
        self._results = results
        self._workers: dict[str, _Worker] = {}
        self._lock = threading.RLock()  # `kill_overdue` runs on the watchdog's thread
        self._blameless_deaths: dict[int, int] = {}
        self.error = ""

    def kill_overdue(self) -> None:
        with self._lock:
            for worker in self._workers.values():
                if not worker.overran and (step := worker.files.step()).is_overdue():
                    worker.overran = step
                    worker.kill()

    def kill_all(self) -> None:
        with self._lock:
            while self._workers:
                _, worker = self._workers.popitem()
                worker.kill()
                worker.files.close()

    def pytest_xdist_make_scheduler(self) -> BatchScheduler:
        return self._scheduler

    def pytest_xdist_newgateway(self, gateway: execnet.Gateway) -> None:
        pid = gateway.remote_exec(_DETACH).receive()
        files = self._workspace.files_of(gateway.id)
        files.take_output()
        files.begin("start", limit=_START_SECONDS)
        with self._lock:
            self._workers[gateway.id] = _Worker(pid, files)

    def pytest_configure_node(self, node: WorkerController) -> None:
        node.workerinput.update(device=device_of(node), workspace=str(self._workspace.folder))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        properties = dict(report.user_properties)
        if reason := properties.get(STOP_PROPERTY):
            self._stop(str(reason))
        if text := properties.get(RECORD_PROPERTY):
            record = decode(Record, json.loads(str(text)), "case")
            self._blameless_deaths.pop(self._plan.devices.index(record.device), None)
            self._results.add(record)

    def pytest_testnodedown(self, node: WorkerController, error: object) -> None:
        if error is None:
            return
        with self._lock:
            worker = self._workers.pop(node.gateway.id)
        worker.kill()
        step, log = worker.overran or worker.files.step(), worker.files.take_output()
        worker.files.close()
        stage = _STAGES.get(step.kind, "run")
        if worker.overran:
            failure = Failure("timeout", stage, f"did not finish in {step.limit:g} s", log)
        else:
            failure = Failure("crash", stage, f"crashed: the worker {worker.cause_of_death()}", log)
        self._blame(step, failure, device_of(node), error)

    def _blame(self, step: Step, failure: Failure, device: int, error: object) -> None:
        try:
            require_disk_space(self._workspace.folder)
        except OSError as full:
            self._stop(str(disk_full_error(full)))
        device_id = self._plan.devices[device]
        if step.kind == "case":
            failure = replace(failure, message=f"the case {failure.message}")
            case = self._cases[step.subject]
            self._results.add(record_of(case, device_id, self._plan.settings, failure))
        elif step.kind in ("source", "build"):
            # The next worker finds this, and splits the build or fails the kernel's cases.
            failure = replace(failure, message=f"its kernel's build {failure.message}")
            self._workspace.record_failure(step.subject, failure)
        elif step.kind != "retired":
            deaths = self._blameless_deaths[device] = self._blameless_deaths.get(device, 0) + 1
            if deaths >= _BLAMELESS_DEATHS_A_WORKER * self._scheduler.workers[device]:
                last_words = failure.log.splitlines()[-12:] or str(error).splitlines()[-12:]
                self._stop("\n".join([f"workers for {device_id} cannot start:", *last_words]))

    def _stop(self, reason: str) -> NoReturn:
        self.error = self.error or reason
        pytest.exit(self.error)

    def pytest_internalerror(
        self, excrepr: object, excinfo: pytest.ExceptionInfo[BaseException]
    ) -> bool:
        if is_disk_full(excinfo.value):
            self._stop(str(disk_full_error(excinfo.value)))
        self._stop(f"the runner failed:\n{excrepr}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """Before xdist, which would wait ten seconds for a busy worker."""
        self.kill_all()

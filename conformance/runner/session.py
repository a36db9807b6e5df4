"""Starts pytest and its workers, shielded from the user's pytest set-up."""

import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from pyjm._testing.cases import Case

from ..plugin.plan import Plan
from ..plugin.workspace import Workspace
from .results import Results
from .scheduler import BatchScheduler
from .supervisor import Supervisor

_WATCHDOG_SECONDS = 0.1
_MOST_WORKERS_A_DEVICE = 8
_BYTES_A_WORKER = 3 << 30
_UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml logging pastebin stepwise terminal "
    "threadexception unittest unraisableexception warnings"
)


def default_workers(devices: int, *, compile_only: bool) -> int:
    """Compiling takes most of the time, so cores count even when the device is a GPU."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # a container's limit
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    workers = min(len(os.sched_getaffinity(0)), round(memory / _BYTES_A_WORKER))
    return max(1, workers if compile_only else min(workers, _MOST_WORKERS_A_DEVICE * devices))


def run_plan(plan: Plan, cases: Mapping[str, Case], results: Results, workers: int) -> str:
    """Fills `results`, and returns why it stopped early, if it did."""
    devices = range(len(plan.devices))
    with tempfile.TemporaryDirectory(prefix="pyjm-", ignore_cleanup_errors=True) as folder:
        workspace = Workspace(Path(folder))
        workspace.write_plan(plan)
        # With fewer workers than devices, the devices take turns.
        for turn in (devices[first : first + workers] for first in devices[::workers]):
            shares = {device: len(range(i, workers, len(turn))) for i, device in enumerate(turn)}
            scheduler = BatchScheduler(
                plan, shares, lambda device, case: results.has(plan.devices[device], case)
            )
            if not scheduler.has_pending:
                continue
            supervisor = Supervisor(plan, cases, scheduler, workspace, results)
            try:
                with _every_moment(supervisor.kill_overdue, results.checkpoint):
                    status = _run_pytest(plan, workspace, scheduler, supervisor)
            finally:
                supervisor.kill_all()
            if supervisor.error:
                return supervisor.error
            if status == pytest.ExitCode.INTERRUPTED:
                raise KeyboardInterrupt
    return "pytest ended early"


def _run_pytest(
    plan: Plan, workspace: Workspace, scheduler: BatchScheduler, supervisor: Supervisor
) -> int:
    configuration = workspace.folder / "pytest.ini"
    configuration.write_text("[pytest]\n")
    # pytest looks into each folder from this one down to a test file.
    root = os.path.commonpath([Path(file).parent for file in plan.test_files])
    arguments = [*plan.test_files, f"--rootdir={root}", f"--confcutdir={root}"]
    arguments += ["-c", str(configuration), "--noconftest"]
    arguments += ["--assert=plain", "--dist=load", f"--max-worker-restart={sys.maxsize}"]
    plugins = [f"no:{name}" for name in _UNUSED_PLUGINS.split()]
    for plugin in [*plugins, "xdist.plugin", "pytest_pyjm", f"{__package__}.worker"]:
        arguments += ["-p", plugin]
    arguments += [
        f"--tx={count}*popen//device={device}"
        for device, count in scheduler.workers.items()
        if count
    ]
    variables = dict.fromkeys(name for name in os.environ if name.startswith("PYTEST_"))
    variables |= {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONOPTIMIZE": "",  # it would remove a case's assertions
        "PYTHONSAFEPATH": "1",  # nothing in the user's folder is imported
        "TMPDIR": str(workspace.folder),  # what a killed compiler leaves goes with the workspace
        "OPENBLAS_NUM_THREADS": "1",  # the workers already fill the cores
    }
    with environment(variables):
        return pytest.main(arguments, plugins=[supervisor])


@contextmanager
def environment(variables: Mapping[str, str | None]) -> Iterator[None]:
    """Workers inherit it. None removes a variable."""
    saved = dict(os.environ)
    for name, value in variables.items():
        if value is None:
            del os.environ[name]
        else:
            os.environ[name] = value
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)


@contextmanager
def _every_moment(*chores: Callable[[], None]) -> Iterator[None]:
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(_WATCHDOG_SECONDS):
            for chore in chores:
                with suppress(OSError):  # the report's last write says what is wrong with the disk
                    chore()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()

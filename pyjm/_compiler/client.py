"""Running the compilers in a child process, so that a crash or Ctrl-C costs only the build."""

import atexit
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from multiprocessing import Pipe
from pathlib import Path

from pyjm._compiler.disk_space import disk_full_error, require_disk_space
from pyjm._errors import CompileError, DeviceError
from pyjm._oneapi.forks import require_unforked

# Reports publish these, so NEO4J_PASSWORD and its like must not match.
_DRIVER_VARIABLE = re.compile(r"IGC_|CL_CONFIG_|NEO_|NEO[A-Z][a-z]|SYCL_PROGRAM_|SYCL_JIT_")
_CAMEL_CASE = re.compile(r"[A-Z][A-Z0-9]*[a-z]\w*")
_WHOLE_NUMBER = re.compile(r"-?(\d+|0x[0-9a-fA-F]+)")
# A oneAPI module points these at its own SYCL headers, which would hide the compiler's.
_INCLUDE_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_SECONDS_BEFORE_PROGRESS = 1.0
_LEAKING_TASKS_PER_PROCESS = 40

Task = Callable[..., dict[str, bytes]]  # returns files, by name


def driver_environment() -> list[tuple[str, str]]:
    """The variables that change what the compilers produce: for the cache, reports and --resume."""
    reads_debug_keys = "NEOReadDebugKeys" in os.environ
    return sorted(
        (name, value)
        for name, value in os.environ.items()
        if _DRIVER_VARIABLE.match(name) or (reads_debug_keys and _is_debug_key(name, value))
    )


def _is_debug_key(name: str, value: str) -> bool:
    """The GPU driver's keys share no prefix, so this goes by their form. Few of them hold text."""
    may_hold_text = "Override" in name or "Options" in name
    return bool(_CAMEL_CASE.fullmatch(name) and (may_hold_text or _WHOLE_NUMBER.fullmatch(value)))


class _Server:
    def __init__(self) -> None:
        # Importing this checks and loads the SYCL runtime, which only a compile needs.
        from pyjm._oneapi.libraries import FOLDER

        self.environment = driver_environment()
        self.leaking_tasks = 0
        self.owner = os.getpid()
        try:
            self.output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  (the child's too)
            self.folder = tempfile.mkdtemp(prefix="pyjm-")
        except OSError as error:
            raise disk_full_error(error) from None
        self.connection, far_end = Pipe()
        # Our folder comes first: the compilers open their libraries by bare name, and another
        # oneAPI's would silently build wrong kernels.
        libraries = filter(None, [str(FOLDER), os.environ.get("LD_LIBRARY_PATH")])
        arguments = [str(far_end.fileno()), self.folder]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pyjm._compiler.server", *arguments],
            env={k: v for k, v in os.environ.items() if k not in _INCLUDE_VARIABLES}
            | {
                "LD_LIBRARY_PATH": ":".join(libraries),
                "PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path))),
                "TMPDIR": self.folder,  # so that one removal tidies up after a kill
                "OPENBLAS_NUM_THREADS": "1",
            },
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=self.output,
            stderr=self.output,
            pass_fds=[far_end.fileno()],
            start_new_session=True,
        )
        far_end.close()

    @property
    def is_usable(self) -> bool:
        return (
            self.owner == os.getpid()
            and self.process.poll() is None
            and Path(self.folder).is_dir()  # clusters purge /tmp under long jobs
            and self.leaking_tasks < _LEAKING_TASKS_PER_PROCESS
            and self.environment == driver_environment()
        )

    def ask(self, task: Task, arguments: tuple[object, ...]) -> dict[str, bytes]:
        self.output.seek(0)  # the child shares this position
        self.output.truncate()
        try:
            self.connection.send((task, arguments))
            if not self.connection.poll(_SECONDS_BEFORE_PROGRESS) and _stderr_is_terminal():
                from rich.console import Console

                with Console(stderr=True).status("pyjm: compiling kernels"):
                    self.connection.poll(None)
            reply: dict[str, bytes] | OSError | str = self.connection.recv()
        except (EOFError, OSError):
            raise self._crash() from None
        except BaseException:
            self.process.kill()  # its answer would be taken for the next request's
            self.process.wait()
            raise
        if isinstance(reply, OSError):
            raise disk_full_error(reply)
        if isinstance(reply, str):
            raise CompileError("the kernel did not build.", f"{reply}\n{self._printed()}".strip())
        return reply

    def _crash(self) -> CompileError | DeviceError:
        status = self.process.wait()
        try:
            require_disk_space(Path(self.folder))
        except OSError as error:
            return disk_full_error(error)
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return CompileError(f"the compiler crashed ({cause}).", self._printed())

    def _printed(self) -> str:
        self.output.seek(0)
        return self.output.read().decode(errors="replace")[-8000:]

    def close(self) -> None:
        if os.getpid() != self.owner:
            return
        with self.process, self.connection, self.output, contextlib.suppress(OSError):
            self.process.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


def _stderr_is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


_lock = threading.Lock()
_server: _Server | None = None


def run_compiler(task: Task, *arguments: object, leaks: bool = False) -> dict[str, bytes]:
    """Calls `task`, a function at the top level of its module, in the compile server.

    The server is replaced now and then if a task `leaks` memory.
    """
    global _server
    require_unforked()
    with _lock:
        if _server is None or not _server.is_usable:
            _close_server()
            _server = _Server()
        _server.leaking_tasks += leaks
        return _server.ask(task, arguments)


def _close_server() -> None:
    global _server
    if _server is not None:
        _server.close()
        _server = None


@atexit.register
def stop_compiler() -> None:
    """A compiler that another thread is waiting for is left. It ends when this process does."""
    if _lock.acquire(blocking=False):
        try:
            _close_server()
        finally:
            _lock.release()

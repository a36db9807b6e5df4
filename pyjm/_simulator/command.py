"""Running a user's command on the virtual PVC."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pyjm._simulator.log import Log
from pyjm._simulator.machine import VirtualPVC, virtual_pvc

_FORWARDED_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1}
_SIGNAL_STATUS = 128  # a shell adds this to the number of the signal that ended a program


def simulate(command: Sequence[str], *, stats: bool) -> tuple[int, Log]:
    """The status to exit with, and what the GPU logged."""
    program = _find_program(command[0])
    with virtual_pvc(stats=stats) as gpu:
        status = _run_forwarding_signals([program, *command[1:]], gpu)
        log = gpu.log()
    if status < 0:
        status = _SIGNAL_STATUS + abs(status)
    was_interrupted = status == _SIGNAL_STATUS + signal.SIGINT
    if log.faults and not was_interrupted:
        status = 1
    return status, log


def _find_program(name: str) -> str:
    # `.venv/bin/pyjm simulate -- pyjm ...` should work in an environment that is not activated.
    program = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    if not program:
        raise ValueError(f"{name!r} is no program on PATH, and no executable file.")
    return program


def _run_forwarding_signals(command: list[str], gpu: VirtualPVC) -> int:
    watched = {*_FORWARDED_SIGNALS, signal.SIGCHLD}
    original_mask = signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    try:
        child = subprocess.Popen(
            command,
            env=os.environ | gpu.variables,
            close_fds=False,
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, original_mask),
        )
        while child.poll() is None:
            received = signal.sigwaitinfo(watched)
            is_from_terminal = received.si_pid == 0  # then the command has it too
            if received.si_signo in _FORWARDED_SIGNALS and not is_from_terminal:
                child.send_signal(received.si_signo)
            if received.si_signo == signal.SIGINT:
                gpu.interrupt()
        return child.returncode
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, original_mask)

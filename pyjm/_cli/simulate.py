"""pyjm simulate: exits with the command's status, or 1 after a fault of a kernel."""

import argparse
import os
import shutil
import signal
import subprocess
import sys

from pyjm._compiler.spirv import KERNEL_PREFIX
from pyjm._hardware.profiles import profile_named
from pyjm._simulator.log import Log
from pyjm._simulator.machine import VirtualPVC, virtual_pvc
from pyjm._wording import counted

_PASSED_ON = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "pyjm simulate [--arch pvc] [--stats] -- COMMAND..."
    add = parser.add_argument
    add("--arch", default="pvc", help="the GPU to simulate (default: pvc)")
    add("--stats", action="store_true", help="print what each kernel executed and moved")
    add(
        "words", nargs=argparse.REMAINDER, metavar="COMMAND", help="any program, with its arguments"
    )


def run(args: argparse.Namespace) -> int:
    if (arch := profile_named(args.arch).name) != "pvc":
        raise ValueError(f"there is no virtual {arch}. Only --arch pvc is simulated.")
    command = args.words[1:] if args.words[:1] == ["--"] else args.words
    if not command:
        raise ValueError(
            "there is no command to run. Write one, as in: pyjm simulate -- pyjm devices"
        )
    # `.venv/bin/pyjm simulate -- pyjm ...` should work in an environment that is not activated.
    beside = shutil.which(command[0], path=os.path.dirname(sys.executable))  # noqa: PTH120
    if not (program := shutil.which(command[0]) or beside):
        raise ValueError(f"{command[0]!r} is no program on PATH, and no executable file.")
    with virtual_pvc(stats=args.stats) as gpu:
        status = _run_command([program, *command[1:]], gpu)
        log = gpu.log()
    if args.stats:
        _print_statistics(log)
    _print_summary(log)
    was_interrupted = status in (-signal.SIGINT, 128 + signal.SIGINT)
    if log.faults and not was_interrupted:
        return 1
    return status if status >= 0 else 128 - status


def _run_command(command: list[str], gpu: VirtualPVC) -> int:
    watched = {*_PASSED_ON, signal.SIGCHLD}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    try:
        child = subprocess.Popen(
            command,
            env=os.environ | gpu.variables,
            close_fds=False,
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_SETMASK, before),
        )
        while child.poll() is None:
            received = signal.sigwaitinfo(watched)
            is_from_terminal = received.si_pid == 0  # then the command has it too
            if received.si_signo in _PASSED_ON and not is_from_terminal:
                child.send_signal(received.si_signo)
            if received.si_signo == signal.SIGINT:
                gpu.interrupt()
        return child.returncode
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _print_statistics(log: Log) -> None:
    """A kernel's name comes last, since a template's can be of any length."""
    titles = ("Launches", "Instructions", "dpas", "Bytes read", "Bytes written", "Local bytes")
    print(*(f"{title:>14}" for title in titles), " Simulated kernel", file=sys.stderr)
    for name, it in log.kernels.items():
        numbers = [it.launches, it.instructions.total(), it.instructions["dpas"]]
        numbers += [it.bytes[kind] for kind in ("read", "written", "local")]
        columns = (f"{number:14,}" for number in numbers)
        print(*columns, "", name.removeprefix(KERNEL_PREFIX), file=sys.stderr)


def _print_summary(log: Log) -> None:
    """On standard error, since standard output is the command's."""
    lines = [] if log.kernels else ["pyjm simulate: no kernel ran on the virtual PVC."]
    if log.broken_rules:
        lines.append(
            "pyjm simulate: some 2D block messages broke the rules of Intel's extensions. They "
            "were simulated with ideal arithmetic, which hardware does not promise."
        )
    for rule, it in log.broken_rules.items():
        lines.append(f"  {rule}, in {counted(it.launches, 'launch', 'launches')}")
        lines.append(f"    first in {it.kernel.removeprefix(KERNEL_PREFIX)}: {it.example}")
    if log.faults:
        lines.append(
            f"pyjm simulate: {counted(len(log.faults), 'fault')} on the simulated GPU. The first:"
        )
        lines.append(log.faults[0])
    for line in lines:
        print(line, file=sys.stderr)

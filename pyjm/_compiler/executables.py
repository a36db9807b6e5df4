"""Finding and running the tools that are installed apart from pyjm: icpx, ocloc and others."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyjm._errors import CompileError, DeviceError

_TIME_LIMIT_SECONDS = 600


def find_program(name: str, variable: str | None, advice: str, *, beside: str = "") -> str:
    """The program that `variable` names, else `name` in the folder of `beside`, else on PATH."""
    if variable and (chosen := os.environ.get(variable)):
        if found := shutil.which(chosen):
            return str(Path(found).absolute())
        raise DeviceError(f"{variable} is {chosen!r}, which is no executable file. {advice}")
    neighbour = shutil.which(beside) if beside else None
    found = (neighbour and shutil.which(Path(neighbour).with_name(name))) or shutil.which(name)
    if not found:
        unset = f", and {variable} is not set" if variable else ""
        raise DeviceError(f"there is no {name} on PATH{unset}. {advice}")
    return str(Path(found).absolute())


def run_program(
    command: Sequence[str], folder: Path | None = None, variables: Mapping[str, str] | None = None
) -> str:
    """Returns what it printed."""
    name = Path(command[0]).name
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise CompileError(f"{name} did not finish in {_TIME_LIMIT_SECONDS} s.") from None
    except OSError as error:
        raise DeviceError(f"{command[0]} does not start: {error.strerror}.") from None
    if result.returncode < 0:
        cause = signal.strsignal(-result.returncode)
        raise CompileError(f"{name} crashed ({cause}).", result.stdout.strip())
    if result.returncode:
        raise CompileError(f"{name} refused the kernel.", result.stdout.strip())
    return result.stdout

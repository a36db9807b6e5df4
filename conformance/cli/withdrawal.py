"""What becomes of older reports when a command that was to replace them does not get to run.

They must not stand as that command's pass, and their results must not be lost.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pyjm._errors import CompileError, DeviceError

from ..reports.files import is_stream, write_atomically
from ..reports.json_format import read_report
from ..reports.model import Report
from . import outputs

_WITHDRAWN = "the last command that was to write this report did not run"
_SUFFIX = ".previous"
# What the start of a JSON, a JUnit and an HTML report holds.
_SIGNATURES = (b'"format"', b'<testsuites name="pyjm conform"', b": joint_matrix conformance, ")
_SIGNATURE_BYTES = 2000


@contextmanager
def withdrawing_on_error(args: argparse.Namespace) -> Iterator[None]:
    """Bad input creates no file. A fault of the machine does, for a CI server to show."""
    try:
        yield
    except BaseException as error:
        is_machine_fault = isinstance(error, DeviceError | CompileError)
        withdraw_reports(args, str(error) or type(error).__name__, create=is_machine_fault)
        raise


def withdraw_reports_named_in(words: Sequence[str]) -> None:
    """For a `pyjm conform` whose flags do not parse, or whose SYCL runtime does not load."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for flag in ("--json", "--junit", "--html"):
        parser.add_argument(flag, type=outputs.file_name, nargs="?")
    with suppress(argparse.ArgumentError):
        args, others = parser.parse_known_args(words)
        if "--list" not in others:
            withdraw_reports(args, "it had a bad flag, or no SYCL runtime", create=False)


def withdraw_reports(args: argparse.Namespace, reason: str, *, create: bool) -> None:
    """A JSON report keeps its results and becomes unfinished, so that --resume still takes it.

    A report that pyjm cannot read back is copied to FILE.previous, and replaced by an empty one.
    """
    arch, backend = (getattr(args, name, None) or "" for name in ("arch", "backend"))
    empty = Report(arch, backend, (), cases=())
    for path, render, signature in zip(
        outputs.paths(args), outputs.RENDERERS, _SIGNATURES, strict=True
    ):
        # The error that brought us here is the one to show, and may be about this very file.
        with suppress(OSError, ValueError):
            if path and _is_report(path, signature):
                report = _keep_results(path) or empty
            elif path and create:
                report = empty
            else:
                continue
            report = replace(report, finished=False, stopped_because=f"{_WITHDRAWN}: {reason}")
            write_atomically(path, render(report))


def _keep_results(path: Path) -> Report | None:
    """Gives the report at `path` if it can be read back, and otherwise makes a copy of it."""
    with suppress(ValueError):
        return read_report(path)
    # One that was withdrawn before is empty, and must not replace the copy made then.
    if _WITHDRAWN.encode() not in (content := path.read_bytes()):
        path.with_name(path.name + _SUFFIX).write_bytes(content)
    return None


def _is_report(path: Path, signature: bytes) -> bool:
    if not path.exists() or is_stream(path):
        return False
    with path.open("rb") as file:
        return signature in file.read(_SIGNATURE_BYTES).replace(b"\0", b"")  # it may be UTF-16

"""One run of a user's program under `pyjm run`: its flags, its summary and its exit status."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyjm._hardware.profiles import Profile
from pyjm._interruption import Interruption
from pyjm._sanitizer.stock_program import Program, Run
from pyjm._wording import counted

# Flags of a build for real hardware. The program has to reach the CPU device as SPIR-V.
_TARGET_FLAGS = (
    "-fsycl-targets=",
    "-Xsycl-target-backend",
    "--offload-arch=",
    "-Xs",
    "-ftarget-compile-fast",
)
_FLAGS_WITH_A_VALUE = ("-Xsycl-target-backend", "-Xs", "-o")
_FLAGS_THAT_DO_NOT_LINK = ("-c", "-E", "-S", "-fsyntax-only", "-shared")


def flags_for_the_cpu(flags: Sequence[str]) -> tuple[list[str], list[str]]:
    """The compiler's flags that are kept, and those that are ignored."""
    kept, ignored = [], []
    remaining = iter(flags)
    for flag in remaining:
        if flag in _FLAGS_THAT_DO_NOT_LINK:
            raise ValueError(f"{flag} would leave no program to run. Leave it out.")
        if flag.split("=")[0] in _FLAGS_WITH_A_VALUE:
            value = next(remaining, "")
            ignored += [flag, value]
        elif flag.startswith(_TARGET_FLAGS):
            ignored.append(flag)
        else:
            kept.append(flag)
    return kept, ignored


def build_and_run(flags: Sequence[str], profile: Profile, arguments: Sequence[str]) -> Run:
    """The first of `flags` is the program's source, and `arguments` are the program's own."""
    # `timeout` sends its signal twice, and the second must not cut the clean-up short.
    with Interruption(only_once=True), tempfile.TemporaryDirectory(prefix="pyjm-run-") as folder:
        executable = Path(folder, Path(flags[0]).stem)
        return Program(flags, profile, executable).run(arguments)


def summary_lines(run: Run, profile: Profile) -> Iterator[str]:
    verdict = run.verdict
    if verdict.errors or verdict.warnings:
        yield str(verdict)
    if run.failed_build:
        yield f"pyjm: {run.failed_build}"
    if run.status < 0:
        yield f"pyjm: the program was killed ({signal.strsignal(-run.status)})"
    elif run.status:
        yield f"pyjm: the program exited with status {run.status}"
    if not run.operations:
        yield "pyjm: nothing was checked, since the program reached no joint_matrix call"
    elif not run.knew_all_allocations:
        yield "pyjm: not every allocation was seen, so some bounds went unchecked"
    operations = counted(run.operations, "matrix operation", thousands="")  # scripts read it
    errors = counted(len(verdict.errors), "error")
    warnings = counted(len(verdict.warnings), "warning")
    yield f"pyjm: {operations} ran on the portable back end as {profile.name}: {errors}, {warnings}"


def exit_status(run: Run, *, strict: bool) -> int:
    """The program's own status, or 1 if that is 0 after a violation."""
    if run.status < 0:
        return 128 + abs(run.status)  # as a shell reports a signal
    if run.status > 0:
        return run.status
    has_failed = not run.verdict.ok or (strict and run.verdict.warnings)
    return 1 if has_failed else 0

"""pyjm run: exits with the program's own status, or with 1 if that is 0 after a violation."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from pyjm._hardware.profiles import profile_named
from pyjm._sanitizer.stock_program import Program, Run
from pyjm._wording import counted, suggestion

_USAGE = "pyjm run [--arch ARCH] [--strict] FILE.cpp [FLAGS] [-- ARGS]"

# Flags of a build for real hardware. The program has to reach the CPU device as SPIR-V.
_TARGET_FLAGS = ("-fsycl-targets=", "-Xsycl-target-backend", "--offload-arch=", "-Xs")
_FLAGS_WITH_A_VALUE = ("-Xsycl-target-backend", "-Xs", "-o")
_FLAGS_THAT_DO_NOT_LINK = ("-c", "-E", "-S", "-fsyntax-only", "-shared")


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", default="pvc", help="architecture profile (default: pvc)")
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    parser.epilog = "The compiler is $PYJM_CXX, or else icpx on PATH."
    _add_options(parser)
    parser.add_argument(
        "words",
        nargs=argparse.PARSER,  # unlike REMAINDER, it keeps a `--` that follows the file
        metavar="FILE.cpp",
        help="the program, then more files and flags for the compiler, then -- and its arguments",
    )


def run(args: argparse.Namespace) -> int:
    words: list[str] = args.words
    split = words.index("--") if "--" in words else len(words)
    late_options = argparse.ArgumentParser("pyjm run", _USAGE, allow_abbrev=False, add_help=False)
    late_options.add_argument("--help", action="help")
    _add_options(late_options)
    _, flags = late_options.parse_known_args(words[:split], args)
    profile = profile_named(args.arch)
    if not flags or not Path(flags[0]).is_file():
        raise ValueError(f"{words[0]} is no file. Name the program's source before any flag.")
    with tempfile.TemporaryDirectory(prefix="pyjm-run-") as folder:
        program = Program(_for_the_cpu(flags), profile, Path(folder) / Path(flags[0]).stem)
        result = program.run(words[split + 1 :])
    _report(result, profile.name)
    if result.status:
        return result.status if result.status > 0 else 128 - result.status
    return int(not result.verdict.ok or (args.strict and bool(result.verdict.warnings)))


def _for_the_cpu(flags: list[str]) -> list[str]:
    kept, dropped = [], []
    remaining = iter(flags)
    for flag in remaining:
        if flag in _FLAGS_THAT_DO_NOT_LINK:
            raise ValueError(f"{flag} would leave no program to run. Leave it out.")
        if flag.startswith("--") and (hint := suggestion(flag, ("--arch", "--strict"), 0.8)):
            raise ValueError(f"{flag} is no flag of pyjm's or of the compiler's.{hint}")
        if flag.split("=")[0] in _FLAGS_WITH_A_VALUE:
            dropped += [flag, next(remaining, "")]
        elif flag.startswith(_TARGET_FLAGS):
            dropped.append(flag)
        else:
            kept.append(flag)
    if dropped:
        _say(f"pyjm: ignoring {' '.join(dropped)}: the program is built for one run on the CPU")
    return kept


def _report(result: Run, arch: str) -> None:
    verdict = result.verdict
    if verdict.errors or verdict.warnings:
        _say(str(verdict))
    if result.status < 0:
        _say(f"pyjm: the program was killed ({signal.strsignal(-result.status)})")
    elif result.status:
        _say(f"pyjm: the program exited with status {result.status}")
    if not result.operations:
        _say("pyjm: nothing was checked, since the program reached no joint_matrix call")
    elif not result.knew_all_allocations:
        _say("pyjm: not every allocation was seen, so some bounds went unchecked")
    operations = counted(result.operations, "matrix operation", thousands="")  # scripts read it
    _say(
        f"pyjm: {operations} ran on the portable back end as "
        f"{arch}: {counted(len(verdict.errors), 'error')}, "
        f"{counted(len(verdict.warnings), 'warning')}"
    )


def _say(text: str) -> None:
    print(text, file=sys.stderr)  # standard output is the program's

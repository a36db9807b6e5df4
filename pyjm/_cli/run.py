"""pyjm run: exits with the program's own status, or with 1 if that is 0 after a violation."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from pyjm._hardware.profiles import profile_named
from pyjm._rules.ignoring import rules_named, without
from pyjm._sanitizer.checked_run import build_and_run, exit_status, flags_for_the_cpu, summary_lines
from pyjm._wording import suggestion

_USAGE = "pyjm run [--arch ARCH] [--strict] [--ignore RULE] FILE.cpp [FLAGS] [-- ARGS]"


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", default="pvc", help="architecture profile (default: pvc)")
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="RULE",
        help="do not report this rule; it may be repeated",
    )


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
    dashes = words.index("--") if "--" in words else len(words)
    flags = _take_late_options(words[:dashes], args)
    program_arguments = words[dashes + 1 :]
    profile, ignored_rules = profile_named(args.arch), rules_named(args.ignore)
    if not flags or not Path(flags[0]).is_file():
        raise ValueError(f"{words[0]} is no file. Name the program's source before any flag.")
    flags, ignored = flags_for_the_cpu(flags)
    _refuse_misspelt_options(flags)
    if ignored:
        _say(f"pyjm: ignoring {' '.join(ignored)}: the program is built for one run on the CPU")

    result = build_and_run(flags, profile, program_arguments)
    result = replace(result, verdict=without(ignored_rules, result.verdict))
    for line in summary_lines(result, profile):
        _say(line)
    return exit_status(result, strict=args.strict)


def _take_late_options(words: list[str], args: argparse.Namespace) -> list[str]:
    """pyjm's options may follow the file too. This puts them in `args`, and returns the rest."""
    parser = argparse.ArgumentParser("pyjm run", _USAGE, allow_abbrev=False, add_help=False)
    parser.add_argument("--help", action="help")
    _add_options(parser)
    _, other_words = parser.parse_known_args(words, args)
    return other_words


def _refuse_misspelt_options(flags: list[str]) -> None:
    for flag in flags:
        if flag.startswith("--") and (
            hint := suggestion(flag, ("--arch", "--strict", "--ignore"), 0.8)
        ):
            raise ValueError(f"{flag} is no flag of pyjm's or of the compiler's.{hint}")


def _say(text: str) -> None:
    print(text, file=sys.stderr)  # standard output is the program's

"""pyjm simulate: exits with the command's status, or 1 after a fault of a kernel."""

import argparse
import sys

from pyjm._hardware.profiles import profile_named
from pyjm._simulator.command import simulate
from pyjm._simulator.machine import require_simulated
from pyjm._simulator.summary import statistics_lines, summary_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "pyjm simulate [--arch pvc] [--stats] -- COMMAND..."
    add = parser.add_argument
    add("--arch", default="pvc", help="the GPU to simulate (default: pvc)")
    add("--stats", action="store_true", help="print what each kernel executed and moved")
    add(
        "words", nargs=argparse.REMAINDER, metavar="COMMAND", help="any program, with its arguments"
    )


def run(args: argparse.Namespace) -> int:
    require_simulated(profile_named(args.arch))
    command = args.words[1:] if args.words[:1] == ["--"] else args.words
    if not command:
        raise ValueError(
            "there is no command to run. Write one, as in: pyjm simulate -- pyjm devices"
        )
    status, log = simulate(command, stats=args.stats)
    statistics = statistics_lines(log) if args.stats else ()
    for line in (*statistics, *summary_lines(log)):
        print(line, file=sys.stderr)  # standard output is the command's
    return status

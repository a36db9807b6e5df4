"""The pyjm command. Only the subcommand that was asked for is imported."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

import pyjm
from pyjm._cli.parser import Parser
from pyjm._errors import CompileError, DeviceError
from pyjm._interruption import signal_behind
from pyjm._wording import suggestion

_COMMANDS = {
    "devices": ("_cli.devices", "list devices, their profiles, back ends and combinations"),
    "check": ("_cli.check", "judge a stride, alignment and indices, with no device"),
    "conform": ("conformance.cli.conform", "run the conformance suite"),
    "compare": ("conformance.cli.compare", "show what changed between two conformance reports"),
    "merge": ("conformance.cli.merge", "join the reports of a run's shards"),
    "probe": ("conformance.cli.probe", "record what a device does with illegal accesses"),
    "isa": ("_cli.isa", "compile a kernel to machine code, with no GPU"),
    "run": ("_cli.run", "build and run a joint_matrix program with every access checked"),
    "cflags": ("_cli.cflags", "print the compiler flags for pyjm's headers"),
    "simulate": ("_cli.simulate", "run any command with a virtual PVC as its GPU"),
    "fetch": ("_cli.fetch", "download Intel's graphics compiler from Debian, with no root"),
}


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="pyjm", description="SYCL's joint_matrix: validation, conformance and tools."
    )
    parser.add_argument("--version", action="version", version=f"pyjm {pyjm.__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module_name, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments and arguments[0] == name:
            module = importlib.import_module(f"pyjm.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    if arguments and arguments[0] not in _COMMANDS and not arguments[0].startswith("-"):
        hint = suggestion(arguments[0].lower(), _COMMANDS)
        parser.error(f"unknown command {arguments[0]!r}.{hint} Choices: {', '.join(_COMMANDS)}.")
    return parser.parse_args(arguments)


def _parse_or_withdraw(arguments: Sequence[str]) -> argparse.Namespace:
    """A `pyjm conform` that cannot even start must not leave an older pass as its own."""
    try:
        return _parse(arguments)
    except (SystemExit, DeviceError) as error:
        is_help = isinstance(error, SystemExit) and not error.code
        if arguments and arguments[0] == "conform" and not is_help:
            withdrawal = importlib.import_module("pyjm.conformance.cli.withdrawal")
            withdrawal.withdraw_reports_named_in(arguments[1:])
        raise


def main(arguments: Sequence[str] | None = None) -> int:
    if sys.stdout is None:  # closed, as by `>&-`
        sys.stdout = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # findings hold ×, and a terminal may be ASCII
    try:
        args = _parse_or_withdraw(sys.argv[1:] if arguments is None else arguments)
        status: int = args.run_command(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        for descriptor in (1, 2):  # Python flushes both as it ends
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt as interrupt:
        return 128 + signal_behind(interrupt)
    except (DeviceError, CompileError, ValueError, TypeError, OSError) as error:
        print(f"pyjm: {error}", file=sys.stderr)
        return 1 if isinstance(error, DeviceError | CompileError) else 2
    return status

"""pyjm conform: run the suite."""

import argparse
import math
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from pyjm._arguments import one_of
from pyjm._compiler.isa.build import compiler_version
from pyjm._console import plain_console
from pyjm._devices.backends import BACKENDS, NATIVE, PORTABLE
from pyjm._devices.target import BACKEND_CHOICES
from pyjm._hardware.profiles import profile_named
from pyjm._wording import counted

from ..plugin import machine
from ..plugin.batches import kernels_of
from ..plugin.catalogue import LEVELS
from ..plugin.plan import Settings, parse_seed
from ..reports.expectations import Expectations, read_expectations
from ..reports.files import require_writable
from ..reports.model import Device, Report, Shard
from ..runner.generation import GeneratingRun
from ..runner.resume import resumed
from ..runner.run import Run
from ..runner.selection import Selection
from ..runner.session import default_workers
from . import dumping, outputs
from .durations import seconds
from .rerun import with_flags_of_the_report
from .withdrawal import withdraw_reports, withdrawing_on_error

_MOST_WORKERS = 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The exit status is 0 only if the run finished, cases ran, and none failed, crashed or "
        "timed out. With --strict, an xfail counts as a failure."
    )
    add = parser.add_argument_group("what is judged").add_argument
    add(
        "--device",
        action="append",
        default=[],
        help="a filter such as level_zero:gpu:0, or `all` for every GPU tile; may be repeated",
    )
    add("--arch", help="the profile (default: the device's own, or else pvc)")
    add("--backend", help="native, portable or auto (default)")
    add("--compile-only", action="store_true", help="build the native kernels, with no device")
    add(
        "--load-store-opt",
        choices=machine.LOAD_STORE_OPTS,
        help=f"the driver's {machine.LOAD_STORE_OPT}: 3 allows 2D block messages, 0 none at all",
    )

    add = parser.add_argument_group("which cases").add_argument
    add(
        "files",
        nargs="*",
        type=outputs.file_name,
        metavar="FILE.py",
        help="run your own cases, written with pyjm.testing, in place of the suite",
    )
    add("--level", help="quick (default) or full")
    add("-k", default="", metavar="EXPR", help="as in pytest: -k 'offset and not packed'")
    add(
        "--case",
        action="append",
        default=[],
        metavar="ID",
        help="this case, or those that a pattern such as 'load.*' matches; may be repeated",
    )
    add("--rule", action="append", default=[], help="the cases of this rule; may be repeated")
    add(
        "--rerun",
        type=outputs.file_name,
        metavar="REPORT.json",
        help="the cases that did not pass there, with that run's flags unless you give others",
    )
    add("--shard", type=_shard, metavar="I/N", help="part I of N, from 1; see `pyjm merge`")
    add(
        "--generate",
        type=seconds,
        metavar="SECONDS",
        help="run new generated programs for about this long; --seed chooses which",
    )
    add("--list", action="store_true", help="print the IDs and run nothing")

    add = parser.add_argument_group("how to run").add_argument
    add("-n", type=_workers, metavar="N", help="worker processes (default: by cores and memory)")
    add("--seed", type=_seed, metavar="N", help="for the inputs (default 0)")
    add("--timeout", type=seconds, default=120, metavar="S", help="for a case (default 120)")
    add("--build-timeout", type=seconds, default=600, metavar="S", help="likewise (default 600)")
    add("--expectations", type=outputs.file_name, metavar="FILE", help="the known failures")
    add("--strict", action="store_true", help="let no excuse count: an xfail fails the run")
    add("--resume", action="store_true", help="continue an interrupted run of the same command")

    reports = parser.add_argument_group("reports")
    reports.add_argument(
        "--json", type=outputs.file_name, metavar="FILE", help="write what compare and merge read"
    )
    outputs.add_junit_and_html(reports)
    outputs.add_write_expectations(reports)
    dumping.add_arguments(reports)


def run(args: argparse.Namespace) -> int:
    notes = plain_console(stderr=True)
    if args.rerun:  # as an input, it is left as it is
        require_writable(outputs.paths(args), inputs=[args.rerun])
    with nullcontext() if args.list else withdrawing_on_error(args):
        inputs = [args.expectations, args.rerun, *args.files]
        require_writable([*outputs.paths(args), args.write_expectations], inputs)
        dumping.require_valid(args)
        if args.generate:
            _require_valid_generation(args)
        if args.rerun:
            args = with_flags_of_the_report(args)
        known = read_expectations(args.expectations) if args.expectations else ()
        suite, find_devices = _suite(args)
        if suite.other_tests:
            names = ", ".join(suite.other_tests)
            notes.print(f"Not run, as only a function with @rule or @for_each is a case: {names}.")
        if not suite.cases:
            notes.print(
                f"No case of level {suite.level} is selected.{suite.hint} --list alone shows the "
                "IDs."
            )
        if args.list:
            print("".join(f"{case.id}\n" for case in suite.cases), end="", flush=True)
            kernels = counted(len(kernels_of(suite.cases)), "kernel")
            notes.print(f"{counted(len(suite.cases), 'case')}, {kernels}")
            return 0 if suite.cases else 1
        so_far = suite.blank_report(find_devices(), strict=args.strict)
        if args.resume:
            so_far = resumed(so_far, args.json)

    if suite.is_empty:
        withdraw_reports(args, "it selected no case, so no case ran", create=True)
        outputs.print_summary(replace(so_far, finished=True), args)
        return 1
    # If this run is killed, an older run's reports must not pass for its own.
    outputs.write_reports(so_far, args, is_draft=True)
    notes.print(_announcement(so_far, is_resumed=args.resume))
    workers = args.n or default_workers(len(so_far.devices), compile_only=args.compile_only)
    report = suite.execute(so_far, Expectations(known), args.json, workers)
    try:
        outputs.write_reports(report, args)
    finally:
        outputs.print_summary(report, args)
    if suite.signal:
        return 128 + suite.signal
    if args.dump and not dumping.dump(suite, report, args):
        return 2
    return 1 if report.objection() else 0


def _suite(args: argparse.Namespace) -> tuple[Run, Callable[[], list[Device]]]:
    level = one_of("level", "quick" if args.level is None else args.level, LEVELS)
    arch, backend, find_devices = _subject(args)
    settings = Settings(
        files=tuple(map(str, args.files)),
        arch=arch,
        backend=backend,
        level=level,
        compile_only=args.compile_only,
        seed=args.seed or 0,
        load_store_opt=machine.load_store_opt(args.load_store_opt),
        case_timeout=args.timeout,
        build_timeout=args.build_timeout,
        rebuilds_on_gpus=True,
    )
    if args.generate:
        return GeneratingRun(settings, args.generate), find_devices
    selection = Selection(args.k.strip(), tuple(map(str.strip, args.case)), tuple(args.rule))
    return Run(settings, selection, args.shard), find_devices


def _require_valid_generation(args: argparse.Namespace) -> None:
    if math.isinf(args.generate):
        raise ValueError("--generate needs a time at which to stop. Give a number of seconds.")
    flags = {"FILE.py": args.files, "-k": args.k}
    for name in ("rerun", "level", "case", "rule", "shard", "list", "resume"):
        flags[f"--{name}"] = vars(args)[name]
    if given := [flag for flag, value in flags.items() if value]:
        raise ValueError(
            f"--generate chooses its cases as it goes, so it does not go with {given[0]}. Leave "
            "one of them out. To share out the work, or to go on with it, vary --seed."
        )


def _subject(args: argparse.Namespace) -> tuple[str, str, Callable[[], list[Device]]]:
    """The profile, the back end, and the devices, which --list does not need."""
    backend = one_of("backend", "auto" if args.backend is None else args.backend, BACKEND_CHOICES)
    named = BACKENDS.get(backend)  # none for auto
    arch = None if args.arch is None else profile_named(args.arch).name
    if args.compile_only:
        if args.device or (named and not named.uses_matrix_engine):
            raise ValueError(
                "--compile-only builds native kernels with no device. Leave out --device and "
                "--backend, and name the hardware with --arch."
            )
        name = arch or "pvc"
        return name, NATIVE.name, lambda: [Device(name, name, compiler_version(name))]
    if args.list and arch and (named or not args.shard):  # shards vary by back end
        return arch, (named or PORTABLE).name, list
    targets = machine.choose_targets(args.device, arch, backend)
    return targets[0].arch, targets[0].backend, lambda: list(map(machine.describe, targets))


def _announcement(report: Report, *, is_resumed: bool) -> str:
    where = ", ".join(device.id for device in report.devices)
    action = f"Compiling for {where}" if report.compile_only else f"Running on {where}"
    size = f"{counted(report.planned, 'case')}, {counted(report.kernels, 'kernel')}"
    if report.generate:
        size = f"generated programs for {report.generate:g} s"
    kept = f"; {len(report.cases):,} done in an earlier run" if is_resumed else ""
    return f"{action}: {size}{kept}."


def _shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N, as in 1/4")
    return Shard(int(match[1]), int(match[2]))


def _workers(text: str) -> int | None:
    if text.strip().lower() in ("auto", "logical"):
        return None
    if not text.strip().isdecimal() or int(text) > _MOST_WORKERS:
        raise argparse.ArgumentTypeError(f"{text!r} is not auto or a count up to {_MOST_WORKERS}")
    return max(1, int(text))  # pytest's -n 0, but a crash has to be survived


def _seed(text: str) -> int:
    try:
        return parse_seed(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None

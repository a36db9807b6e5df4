"""pyjm devices."""

import argparse
from collections import defaultdict
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from pyjm._console import plain_console
from pyjm._hardware.profiles import Combination, profile_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", help="list this profile's combinations instead, with no device")


def _print_combinations(console: Console, combinations: Sequence[Combination], owner: str) -> None:
    shapes = defaultdict(list)
    for row in combinations:
        shapes[row.a, row.b, row.c, row.d].append(row.shape_text)
    table = Table("A", "B", "C", "D", "Shapes", box=box.SIMPLE_HEAD)
    for types, texts in shapes.items():
        table.add_row(*types, "\n".join(texts))
    console.print(f"The {len(combinations)} combinations of {owner}")
    console.print(table)


def run(args: argparse.Namespace) -> int:
    console = plain_console()
    if args.arch is None:
        _print_devices(console)
    else:
        profile = profile_named(args.arch)
        _print_combinations(console, profile.combinations, profile.name)
    return 0


def _print_devices(console: Console) -> None:
    # These load the SYCL runtime, which --arch does without.
    from pyjm._devices.discovery import missing_device_advice
    from pyjm._devices.summary import grouped_by_combinations, summarise_devices

    devices = summarise_devices()
    for device in devices:
        target = device.target
        marker = " (default)" if device.is_default else ""
        reason = f": {device.why_not_native}" if device.why_not_native else ""
        origin = "those of the profile" if reason else "as the device reports them"
        console.print(f"{device.name}{marker}: {target.device.name}")
        console.print(f"  driver        {target.device.driver_version}")
        console.print(f"  profile       {target.arch}")
        console.print(f"  back end      {target.backend}{reason}")
        console.print(f"  combinations  {len(device.combinations)}, {origin}\n")
    for group in grouped_by_combinations(devices):
        names = ", ".join(device.name for device in group)
        _print_combinations(console, group[0].combinations, names)
    for advice in missing_device_advice():
        console.print(advice)

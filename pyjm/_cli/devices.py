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
    if args.arch is not None:
        profile = profile_named(args.arch)
        _print_combinations(console, profile.combinations, profile.name)
        return 0

    _print_devices(console)
    return 0


def _print_devices(console: Console) -> None:
    from pyjm._devices import discovery
    from pyjm._devices.backends import NATIVE
    from pyjm._devices.target import Target, profile_of

    default = discovery.default_device()
    targets = [Target(device) for device in discovery.all_devices()]
    users: dict[tuple[Combination, ...], list[str]] = defaultdict(list)
    for target in targets:
        name = discovery.name_of(target.device)
        marker = " (default)" if target.device == default else ""
        hardware = discovery.hardware_of(target.device)
        obstacle = NATIVE.why_unavailable(hardware, profile_of(target))
        combinations = (profile_of(target) if obstacle else hardware).combinations
        origin = "those of the profile" if obstacle else "as the device reports them"
        console.print(f"{name}{marker}: {target.device.name}")
        console.print(f"  driver        {target.device.driver_version}")
        console.print(f"  profile       {target.arch}")
        console.print(f"  back end      {target.backend}{f': {obstacle}' if obstacle else ''}")
        console.print(f"  combinations  {len(combinations)}, {origin}\n")
        # A device may list the profile's combinations in another order.
        same = (table for table in users if set(table) == set(combinations))
        users[next(same, combinations)].append(name)
    for combinations, names in users.items():
        _print_combinations(console, combinations, ", ".join(names))
    for advice in discovery.missing_device_advice():
        console.print(advice)

"""pyjm devices."""

import argparse
from collections import defaultdict
from collections.abc import Iterable

from rich import box
from rich.table import Table

from pyjm._console import plain_console
from pyjm._restrictions.profiles import Combination, profile_named

_GPU_ADVICE = (
    "No GPU is visible. An Intel GPU needs its compute driver (the packages libze-intel-gpu1, "
    "libze1 and intel-opencl-icd), and access to /dev/dri, usually through the group `render`."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", help="list this profile's combinations instead, with no device")


def _table(title: str, *columns: str) -> Table:
    return Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD)


def _combinations_table(title: str, combinations: Iterable[Combination]) -> Table:
    shapes = defaultdict(list)
    for row in combinations:
        shapes[row.a, row.b, row.c, row.d].append(row.shape_text)
    table = _table(title, "A", "B", "C", "D", "Shapes")
    for types, texts in shapes.items():
        table.add_row(*types, "\n".join(texts))
    return table


def run(args: argparse.Namespace) -> int:
    console = plain_console()
    if args.arch is not None:
        profile = profile_named(args.arch)
        console.print(_combinations_table(f"Combinations of {profile.name}", profile.combinations))
        return 0

    from pyjm._runtime import devices
    from pyjm._runtime.target import Target

    default = devices.default_device()
    targets = [Target(device) for device in devices.all_devices()]
    listings = {}
    for target in targets:
        marker = " (default)" if target.device == default else ""
        console.print(f"{devices.name_of(target.device)}{marker}: {target.device.name}")
        console.print(f"  driver    {target.device.driver_version}")
        console.print(f"  profile   {target.arch}")
        obstacle = target._obstacle_to_native()
        console.print(f"  back end  {target.backend}{f': {obstacle}' if obstacle else ''}\n")
        if obstacle:
            title = f"Combinations of {target.arch}, on the portable back end"
            listings[title] = target._profile.combinations
        else:
            listings[f"Combinations that {target.arch} reports"] = target._hardware.combinations
    for title, combinations in listings.items():
        console.print(_combinations_table(title, combinations))
    if not any(target.device.is_gpu for target in targets):
        console.print(_GPU_ADVICE)
    if not any(target.device.is_cpu for target in targets):
        console.print(f"No CPU device is visible. {devices.missing_cpu_advice()}")
    return 0

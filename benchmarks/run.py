"""Prints pyjm's speed as ratios against its peers, and draws them."""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich import box
from rich.console import Console
from rich.table import Table
from timing import median_seconds
from workloads import BF16, Workload, normal, workloads

import pyjm


@dataclass(frozen=True)
class Result:
    name: str
    goal: float
    seconds: float
    peer: str
    peer_seconds: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def on_host(array: Any) -> NDArray[Any]:
    return np.asarray(array.asnumpy() if hasattr(array, "asnumpy") else array)


def measure(workload: Workload, rounds: int) -> Result:
    print(f"measuring {workload.name}", file=sys.stderr)
    contenders = workload.make()
    ours, reference, *others = (on_host(call()) for call in contenders.values())
    tolerance = 0 if reference.dtype.kind == "i" else 1e-3
    for values in (ours, *others):
        np.testing.assert_allclose(values, reference, rtol=tolerance, atol=tolerance)
    times = median_seconds(contenders, rounds)
    seconds = times.pop("pyjm")
    peer = min(times, key=times.__getitem__)
    return Result(workload.name, workload.goal, seconds, peer, times[peer])


def measure_scaling(name: str, target: pyjm.Target, rounds: int) -> Result:
    calls = {}
    for side in (1024, 4096):
        a, b = normal((side, side), BF16), normal((side, side), BF16)
        calls[str(side)] = partial(pyjm.matmul, a, b, target=target)
        expected = a[::61].astype(np.float32) @ b.astype(np.float32)
        np.testing.assert_allclose(calls[str(side)]()[::61], expected, rtol=1e-3, atol=1e-3)
    times = median_seconds(calls, rounds)
    return Result(name, 0.85, times["4096"], "64 × pyjm at 1024²", 64 * times["1024"])


def measure_start_up(name: str, _: pyjm.Target, rounds: int) -> Result:
    def command(*words: str | Path) -> partial[object]:
        return partial(subprocess.run, words, check=True, stdout=subprocess.DEVNULL)

    script = Path(sys.executable).with_name("pyjm")
    calls = {
        "pyjm": command(script, "check", "--dtype", "bf16", "--stride", "1024"),
        "numpy": command(sys.executable, "-c", "import numpy"),
    }
    times = median_seconds(calls, rounds)
    return Result(name, 0.5, times["pyjm"], "import numpy", times["numpy"])


def show(results: list[Result]) -> None:
    table = Table("Work", "pyjm, ms", "Fastest peer", "Peer, ms", "Ratio", "Goal", box=box.MARKDOWN)
    for r in results:
        goal = f"{r.goal}" if r.ratio >= r.goal else f"{r.goal}, missed"
        times = [f"{seconds * 1e3:.4g}" for seconds in (r.seconds, r.peer_seconds)]
        table.add_row(r.name, times[0], r.peer, times[1], f"{r.ratio:.2f}", goal)
    Console(width=120).print(table)


def draw(results: list[Result], title: str, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8.5, 1.2 + 0.3 * len(results)), layout="constrained")
    axes = figure.subplots()
    names = [result.name for result in results]
    colours = ["#3274a1" if result.ratio >= result.goal else "#c4572b" for result in results]
    axes.barh(names, [result.ratio for result in results], color=colours)
    axes.scatter([r.goal for r in results], names, marker="|", s=200, color="black", label="goal")
    axes.invert_yaxis()
    axes.set(xlabel="the fastest peer's time ÷ pyjm's (higher is better)", title=title)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(
            path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="a filter string, such as level_zero:gpu:0")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="write a chart here, as SVG or PNG")
    parser.add_argument("-k", default="", help="only the work whose name contains this")
    args = parser.parse_args()
    target = pyjm.Target(args.device)
    title = f"{target.device.name}, {target.device.max_compute_units} units, {target.backend}"
    print(title)
    results = [measure(work, args.rounds) for work in workloads(target) if args.k in work.name]
    others = {"bf16 4096², rate kept": measure_scaling, "start of pyjm check": measure_start_up}
    results += [run(name, target, args.rounds) for name, run in others.items() if args.k in name]
    show(results)
    if args.chart:
        draw(results, title, args.chart)


if __name__ == "__main__":
    main()

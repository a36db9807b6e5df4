"""Prints pyjm's speed against the fastest of its peers, as a Markdown table."""

import argparse
import re
import sys
from dataclasses import dataclass

import numpy as np
from peak import Peak, measure_peak
from peers import BF16, Array, Call
from tables import print_table
from timing import median_seconds, seconds_in_turn, wait_until_idle
from workloads import Contest, Workload, workloads

import pyjm

_FINALIST_MARGIN = 1.5  # a peer that is this much slower than the best in one turn is dropped


@dataclass(frozen=True)
class Result:
    workload: Workload
    seconds: float
    peer: str
    peer_seconds: float
    operations: int
    element: str
    peak: Peak | None  # measured beside each row, since the machine's load changes

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def require_close(name: str, values: Array, expected: Array) -> None:
    if expected.dtype.kind in "iu":
        np.testing.assert_array_equal(values, expected, err_msg=name)
        return
    # Sums in another order can round to the neighbouring bf16.
    relative = 2**-7 if values.dtype == BF16 else 1e-3
    values, expected = values.astype(np.float32), expected.astype(np.float32)
    np.testing.assert_allclose(values, expected, rtol=relative, atol=1e-2, err_msg=name)


def check_results(contest: Contest) -> None:
    """This also compiles the kernels."""
    reference = contest.expected or next(iter(contest.peers.values()))
    expected = np.asarray(reference())
    for name, call in {"pyjm": contest.ours, **contest.peers}.items():
        require_close(name, np.asarray(call()), expected)
    for call in contest.stand_ins.values():
        call()


def finalists(peers: dict[str, Call]) -> dict[str, Call]:
    seconds = {name: seconds_in_turn(call) for name, call in peers.items()}
    limit = _FINALIST_MARGIN * min(seconds.values())
    return {name: call for name, call in peers.items() if seconds[name] <= limit}


def measure(workload: Workload, target: pyjm.Target, rounds: int) -> Result:
    contest = workload.make(target)
    check_results(contest)
    peers = finalists(contest.peers | contest.stand_ins)
    times = median_seconds({"pyjm": contest.ours, **peers}, rounds)
    peer = min(peers, key=times.__getitem__)
    wait_until_idle()
    result = Result(
        workload=workload,
        seconds=times["pyjm"],
        peer=peer,
        peer_seconds=times[peer] * contest.peer_repeats,
        operations=contest.operations,
        element=contest.element,
        peak=measure_peak(target, contest.element, rounds=20) if contest.element else None,
    )
    print(f"{workload.name}: {result.ratio:.2f}", file=sys.stderr)
    return result


def best_peaks(results: list[Result]) -> dict[str, Peak]:
    """By element type. Types that share an instruction share its best measurement."""
    found = [(result.element, result.peak) for result in results if result.peak]
    slowest_first = sorted((peak for _, peak in found), key=lambda peak: peak.operations_per_second)
    best = {peak.instruction: peak for peak in slowest_first}
    return {element: best[peak.instruction] for element, peak in found}


def table_row(result: Result, peak: Peak | None) -> list[str]:
    rate = result.operations / result.seconds
    return [
        result.workload.name,
        f"{result.seconds * 1e3:.4g}",
        f"{rate / 1e9:.0f}" if rate else "",
        f"{rate / peak.operations_per_second:.0%}" if peak else "",
        result.peer,
        f"{result.peer_seconds * 1e3:.4g}",
        f"{result.ratio:.2f}",
    ]


def print_peaks(peaks: dict[str, Peak]) -> None:
    rows = []
    for peak in dict.fromkeys(peaks.values()):
        elements = ", ".join(element for element in peaks if peaks[element] == peak)
        rows.append([peak.instruction, elements, f"{peak.operations_per_second / 1e9:.0f}"])
    print_table(["Instruction", "Operands", "Peak, Gop/s"], rows)


def print_results(results: list[Result], peaks: dict[str, Peak]) -> None:
    titles = ["Work", "pyjm, ms", "Gop/s", "Of peak", "Fastest peer", "Peer, ms", "Ratio"]
    print_table(titles, [table_row(result, peaks.get(result.element)) for result in results])
    if peaks:
        print_peaks(peaks)
    with_goals = [result for result in results if result.workload.goal]
    misses = [result for result in with_goals if result.ratio < result.workload.goal]
    print(f"{len(with_goals) - len(misses)} of {len(with_goals)} goals are reached.")
    for miss in misses:
        print(f"  {miss.workload.name}: {miss.ratio:.2f}, and the goal is {miss.workload.goal}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="a filter string, such as level_zero:gpu:0")
    parser.add_argument("--rounds", type=int, default=5, help="the turns of each contender")
    parser.add_argument(
        "-k",
        default="",
        type=re.compile,
        metavar="REGEX",
        help="only the rows whose names match, as in -k 'int8|skinny'",
    )
    parser.add_argument("--list", action="store_true", help="print the rows' names and goals")
    args = parser.parse_args()
    chosen = [workload for workload in workloads() if args.k.search(workload.name)]
    if not chosen:
        parser.error(f"no row matches {args.k.pattern!r}. --list prints their names.")
    if args.rounds < 1:
        parser.error(f"--rounds is {args.rounds}, but must be at least 1.")
    if args.list:
        print_table(["Work", "Goal"], [[each.name, str(each.goal or "")] for each in chosen])
        return
    target = pyjm.Target(args.device)
    results = [measure(workload, target, args.rounds) for workload in chosen]
    print(f"{target.device.name.strip()}, {target.device.max_compute_units} compute units")
    print_results(results, best_peaks(results))


if __name__ == "__main__":
    main()

"""Timing contenders against each other."""

import statistics
import time
from collections.abc import Callable, Mapping

_IDLE_STEP_SECONDS = 0.02
_MOST_IDLE_STEPS = 50
_BURST_SECONDS = 0.1
_LONG_CALL_SECONDS = 1.0  # beside this, waking the threads costs nothing


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def wait_until_idle() -> None:
    """The workers of OpenBLAS, OpenMP and TBB spin after a call, and would slow the next one."""
    for _ in range(_MOST_IDLE_STEPS):
        before = time.process_time()  # of all threads
        time.sleep(_IDLE_STEP_SECONDS)
        if time.process_time() - before < _IDLE_STEP_SECONDS / 10:
            return


def seconds_in_turn(call: Callable[[], object]) -> float:
    """The median of a short burst of calls, after one that wakes the threads."""
    wait_until_idle()
    if (first := seconds_of(call)) > _LONG_CALL_SECONDS:
        return first
    burst: list[float] = []
    while sum(burst) < _BURST_SECONDS:
        burst.append(seconds_of(call))
    return statistics.median(burst)


def median_seconds(contenders: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Contenders take turns, so that a change in the machine's load hits them all."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, call in contenders.items():
            samples[name].append(seconds_in_turn(call))
    return {name: statistics.median(times) for name, times in samples.items()}

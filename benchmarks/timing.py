"""Timing contenders against each other."""

import statistics
import time
from collections.abc import Callable, Mapping

_SETTLE_SECONDS = 0.25  # OpenBLAS's and OpenMP's workers spin for a while after a call
_BURST_SECONDS = 0.1
_LEAST_CALLS_IN_BURST = 2


def median_seconds(contenders: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Contenders take turns, so that a change in the machine's load hits them all.

    A turn is a pause, one call to wake the threads, and a short burst of timed calls.
    """
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, call in contenders.items():
            time.sleep(_SETTLE_SECONDS)
            call()
            burst: list[float] = []
            while len(burst) < _LEAST_CALLS_IN_BURST or sum(burst) < _BURST_SECONDS:
                start = time.perf_counter()
                call()
                burst.append(time.perf_counter() - start)
            samples[name].append(statistics.median(burst))
    return {name: statistics.median(times) for name, times in samples.items()}

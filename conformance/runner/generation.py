"""--generate: rounds of generated programs, until the time is up."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from ..dump.writer import Dumped
from ..generator.variants import Variant
from ..oracle.combinations import ENGINES
from ..oracle.program_faults import risks_a_known_fault
from ..plugin.plan import Settings
from ..reports.model import FAILURES, Device, Report
from .results import Results
from .run import Run
from .selection import Selection

# Each seed has its own programs, and none of them is in a level.
_PROGRAMS_OF_A_SEED = 10**9
_FIRST_NUMBER = 1000
_FIRST_ROUND = 8
_MOST_IN_A_ROUND_FOR_A_WORKER = 128


class GeneratingRun(Run):
    """As a Run, it is the first round. Later rounds add to the same report."""

    after_an_interruption = "--generate with another --seed runs other programs"
    is_open_ended = True

    def __init__(self, settings: Settings, seconds: float) -> None:
        if settings.arch not in ENGINES:
            raise ValueError(
                f"there are no generated programs for {settings.arch}. Give --arch one of "
                f"{', '.join(ENGINES)}."
            )
        first = _FIRST_NUMBER + settings.seed * _PROGRAMS_OF_A_SEED
        variants = (Variant(ENGINES[settings.arch], number) for number in count(first))
        self._ids = (it.id for it in variants if not risks_a_known_fault(it.program))
        self._seconds = seconds
        super().__init__(settings, self._next(_FIRST_ROUND), None)

    def _next(self, programs: int) -> Selection:
        return Selection("", tuple(islice(self._ids, programs)))

    def blank_report(self, devices: Sequence[Device], *, strict: bool) -> Report:
        return replace(super().blank_report(devices, strict=strict), generate=self._seconds)

    def dump(self, report: Report, folder: Path, *, everything: bool) -> Dumped:
        wanted = (it.id for it in report.cases if everything or it.actual_outcome in FAILURES)
        if not (ids := tuple(dict.fromkeys(wanted))):
            return Dumped()
        of_all_rounds = Run(self._settings, Selection("", ids), None)
        return of_all_rounds.dump(report, folder, everything=everything)

    def run_cases(self, so_far: Report, results: Results, workers: int, deadline: float) -> str:
        started = time.monotonic()
        deadline = min(deadline, started + self._seconds)
        stopped_because = super().run_cases(so_far, results, workers, deadline)
        done = _FIRST_ROUND
        while results.is_complete and (now := time.monotonic()) < deadline:
            # The pace so far says how many fit, but it may rest on few programs.
            fitting = (deadline - now) * done / (now - started)
            programs = round(min(fitting, 4 * done, _MOST_IN_A_ROUND_FOR_A_WORKER * workers))
            if not programs:
                break
            results.plan_more(programs * len(so_far.devices), kernels=programs)
            round_ = Run(self._settings, self._next(programs), None)
            stopped_because = round_.run_cases(so_far, results, workers, deadline)
            done += programs
        return stopped_because

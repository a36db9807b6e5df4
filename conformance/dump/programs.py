"""Finding a case's reproducer."""

import inspect

from pyjm._testing.cases import Case
from pyjm._testing.device import generator_for

from ..plugin.functions import CaseFunction
from ..plugin.plan import Settings
from ..reports.model import Record
from ..reproducers.marks import reproducer_of
from ..reproducers.program import Program
from .launches import program_of_launch, program_that_only_builds
from .rehearsal import rehearse


def program_of(
    case: Case, test: CaseFunction, record: Record, settings: Settings
) -> Program | None:
    """None for a case that runs no C++."""
    if (describe := reproducer_of(test.function)) is None:
        return _from_rehearsal(case, record, settings)
    is_ambiguous = record.excuse is not None and record.excuse.kind == "interpretation"
    offered = {
        "case": case,
        "kernel": case.kernel,
        "arch": settings.arch,
        "rng": generator_for(case, settings.seed),
        "message": record.message,
        "log": record.log,
        "failed_unambiguously": record.stage == "result" and not is_ambiguous,
        **case.arguments,
    }
    wanted = inspect.signature(describe).parameters
    return describe(**{name: value for name, value in offered.items() if name in wanted})


def _from_rehearsal(case: Case, record: Record, settings: Settings) -> Program | None:
    # A wrong result came from the last launch that ran, and any other failure from the next.
    number = record.launches + (record.stage != "result") if record.stage else 1
    if launch := rehearse(settings, case, record.device, max(number, 1)):
        return program_of_launch(launch)
    return program_that_only_builds(case.kernel) if case.kernel else None

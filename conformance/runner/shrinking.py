"""Shrinks a generated program that has failed, and adds what is left to its result."""

import math
import re
import time
from dataclasses import dataclass, replace
from textwrap import indent

from pyjm._wording import counted

from ..generator.smaller import smaller_variants
from ..generator.variants import Variant, variant_named
from ..harness.program_text import ProgramText
from ..oracle.combinations import ENGINES
from ..plugin.plan import Settings
from ..reports.model import FAILURES, Record
from .results import Results
from .trials import CannotTry, Trials

# Starting the compiler costs about as much as this many small programs. Those that follow the
# first one to fail are compiled in vain.
_PROGRAMS_IN_A_BUILD = 8
# A broken driver fails every program, and the first few say all that there is to say.
_MOST_SHRUNK_AT_ONCE = 4
_BUILD_STAGES = ("source", "build")


@dataclass(frozen=True)
class Smallest:
    variant: Variant
    failure: Record
    cut_short_because: str = ""


def shrink_failures(results: Results, settings: Settings, deadline: float = math.inf) -> None:
    """Each failure gets as long as a case does. `deadline` is on the monotonic clock."""
    if settings.files or settings.arch not in ENGINES:
        return
    failures = [
        (record, variant)
        for record in results.newly_failed()
        if (variant := variant_named(ENGINES[settings.arch], record.id))
        and record.stage != "unproven"
    ]
    for index, (record, variant) in enumerate(failures):
        end = min(deadline, time.monotonic() + settings.case_timeout)
        if variant.kept is not None:  # the user has asked for exactly this part
            results.amend(replace(record, message=f"{record.message}\n{_listing(variant)}"))
        elif index < _MOST_SHRUNK_AT_ONCE and time.monotonic() < end:
            with Trials(settings, record.device) as trials:
                smallest = shrink(trials, variant, record, end)
            results.amend(_with_smallest(record, variant, smallest))
        else:
            advice = "It has not been shrunk. Run it alone to shrink it."
            results.amend(replace(record, message=f"{record.message}\n{advice}"))


def shrink(trials: Trials, variant: Variant, failure: Record, end: float) -> Smallest:
    """Takes any smaller program that fails alike, until there is none or the clock is at `end`."""
    smallest, tried = Smallest(variant.canonical(), failure), set[str]()
    while True:
        wrong_matrix = re.search(r"the matrix (\w+)", smallest.failure.message)
        smaller = smaller_variants(smallest.variant, wrong_matrix[1] if wrong_matrix else None)
        untried = (each for each in smaller if each.id not in tried)
        try:
            for each, record in trials.run_each(untried, _PROGRAMS_IN_A_BUILD):
                tried.add(each.id)
                if is_better := _fails_alike(record, failure):
                    smallest = Smallest(each, record)
                if time.monotonic() > end:
                    return replace(smallest, cut_short_because="time ran out")
                if is_better:
                    break
            else:
                return smallest
        except CannotTry as error:
            return replace(smallest, cut_short_because=f"the process that shrinks it {error}")


def _with_smallest(record: Record, variant: Variant, smallest: Smallest) -> Record:
    before, after = (len(each.program.calls) for each in (variant, smallest.variant))
    lines = [
        record.message,
        f"Shrunk from {counted(before, 'call')} to {after}, as the case {smallest.variant.id}:",
        _listing(smallest.variant),
    ]
    if smallest.failure is not record:
        lines.append(f"That gives: {smallest.failure.message}")
    if smallest.cut_short_because:
        lines.append(f"It may shrink further, but {smallest.cut_short_because}.")
    message, cell_map = "\n".join(lines), smallest.failure.cell_map  # the map follows the message
    return replace(record, message=message, cell_map=cell_map, shrunk_to=smallest.variant.id)


def _fails_alike(record: Record, failure: Record) -> bool:
    """One wrong address may give a wrong result or a crash, so those count as the same."""
    if record.outcome not in FAILURES or record.stage == "unproven":
        return False
    if record.stage in _BUILD_STAGES or failure.stage in _BUILD_STAGES:
        return (record.stage, record.outcome) == (failure.stage, failure.outcome)
    return (record.outcome == "timeout") == (failure.outcome == "timeout")


def _listing(variant: Variant) -> str:
    return indent("\n".join(ProgramText(variant.program).with_comments()), "    ")

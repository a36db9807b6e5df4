"""The file of known failures: `PATTERN [OUTCOME...] [# REASON]` on each line."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from .files import read_text
from .model import FAILURES, FORMAT, SUCCESSES, Record, StaleExpectation

_FORMAT_LINE = re.compile(r"#?\s*format\s*[:=\s]\s*(\d+)", re.IGNORECASE)
NO_LONGER_FAILS = "none of its cases fails any more"
MATCHES_NOTHING = "it matches no case"


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def wildcard_pattern(pattern: str) -> re.Pattern[str]:
    """Not fnmatch, which would give brackets a meaning and backtrack on many stars."""
    first, *others = [re.escape(part).replace(r"\?", ".") for part in pattern.split("*")]
    middle = "".join(f"(?>.*?{part})" for part in others[:-1])
    return re.compile(first + middle + (f".*{others[-1]}" if others else ""), re.IGNORECASE)


@dataclass(frozen=True)
class Expectation:
    line: int
    pattern: str
    outcomes: tuple[str, ...] = FAILURES
    reason: str = ""
    names_its_outcomes: bool = False

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        return wildcard_pattern(self.pattern)

    def matches(self, case_id: str) -> bool:
        return self._expression.fullmatch(case_id) is not None

    def covers(self, record: Record) -> bool:
        """For a failure of one of its cases."""
        if record.outcome == "timeout" and record.stage in ("source", "build"):
            # A slow host or a short limit causes this too, so it has to be asked for.
            return self.names_its_outcomes and "timeout" in self.outcomes
        return record.outcome in self.outcomes


def read_expectations(path: Path) -> list[Expectation]:
    expectations = []
    for number, line in enumerate(read_text(path, "an expectations file").splitlines(), 1):
        if version := _FORMAT_LINE.fullmatch(line.strip()):
            if int(version[1]) > FORMAT:
                raise ValueError(
                    f"{path} is a newer expectations file: its format is {version[1]}, and this "
                    f"pyjm reads up to {FORMAT}. Upgrade pyjm."
                )
            continue
        entry, _, reason = line.partition("#")
        if not (words := entry.replace(",", " ").split()):
            continue
        pattern, outcomes = words[0], tuple(word.lower() for word in words[1:])
        if not re.fullmatch(r"[\w.*?+=:/\[\]-]+", pattern):
            raise ValueError(
                f"{path} is damaged, or is not an expectations file: line {number} starts with "
                f"{pattern!r:.60}, which is not a case ID or a pattern."
            )
        for outcome in outcomes:
            if outcome not in FAILURES:
                raise ValueError(
                    f"{path}, line {number}: {outcome!r} is not fail, crash or timeout. "
                    "Write one case on a line, and put `#` before a reason."
                )
        expectations.append(
            Expectation(number, pattern, outcomes or FAILURES, reason.strip(), bool(outcomes))
        )
    return expectations


class Expectations:
    def __init__(self, lines: Sequence[Expectation] = ()) -> None:
        self._lines = lines
        self._patterns = [line for line in lines if has_wildcard(line.pattern)]
        # A file made from a bad run has thousands of plain IDs.
        self._by_id: dict[str, list[Expectation]] = {}
        for line in lines:
            self._by_id.setdefault(line.pattern.lower(), []).append(line)

    def _matching(self, case_id: str) -> list[Expectation]:
        patterns = [line for line in self._patterns if line.matches(case_id)]
        return self._by_id.get(case_id.lower(), []) + patterns

    def apply(self, record: Record) -> Record:
        """The result under these expectations, whichever ones it was under before."""
        if record.excuse and record.excuse.kind == "expectations":
            record = replace(record, outcome=record.excuse.actual, excuse=None)
        for line in self._matching(record.id):
            if line.covers(record) or record.outcome in SUCCESSES:
                return record.excused("expectations", line.reason or f"line {line.line}")
        return record

    def stale(
        self, records: Iterable[Record], every_id: Callable[[], Collection[str]]
    ) -> tuple[StaleExpectation, ...]:
        """The lines to delete. One whose cases were merely left out of this run is not stale."""
        seen: dict[int, set[str]] = {line.line: set() for line in self._lines}
        for record in records:
            for line in self._matching(record.id):
                seen[line.line].add(record.outcome)
        known: set[int] = set()
        if not all(seen.values()):
            known = {line.line for case_id in every_id() for line in self._matching(case_id)}
        stale = []
        for line in self._lines:
            outcomes = seen[line.line]
            if outcomes - {"unsupported"} == {"xpass"}:
                stale.append(StaleExpectation(line.line, line.pattern, NO_LONGER_FAILS))
            elif not outcomes and line.line not in known:
                stale.append(StaleExpectation(line.line, line.pattern, MATCHES_NOTHING))
        return tuple(stale)

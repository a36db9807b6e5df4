"""The report. Its fields are the JSON format's keys: add to them, but never rename one."""

import shlex
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

FORMAT = 1

Outcome = Literal["pass", "built", "fail", "crash", "timeout", "xfail", "xpass", "unsupported"]
ExcuseKind = Literal["gap", "known_fault", "interpretation", "expectations"]

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
FAILURES: tuple[Outcome, ...] = ("fail", "crash", "timeout")
SUCCESSES: tuple[Outcome, ...] = ("pass", "built", "xpass")


@dataclass(frozen=True)
class Excuse:
    """Why a case is an xfail or an xpass, and what it would otherwise be."""

    kind: ExcuseKind
    reason: str
    actual: Outcome


@dataclass(frozen=True)
class Record:
    """The result of one case on one device."""

    id: str
    device: str
    outcome: Outcome
    rule: str = ""
    row: str = ""
    column: str = ""
    seconds: float = 0.0
    message: str = ""
    cell_map: tuple[str, ...] = ()
    log: str = ""
    interpretation: str = ""
    excuse: Excuse | None = None
    reproduce: str = ""

    @property
    def module(self) -> str:
        return self.id.partition(".")[0]

    def excused(self, kind: ExcuseKind, reason: str) -> "Record":
        """This result, given that a failure was expected."""
        if self.excuse or self.outcome == "unsupported":
            return self
        outcome: Outcome = "xfail" if self.outcome in FAILURES else "xpass"
        return replace(self, outcome=outcome, excuse=Excuse(kind, reason, self.outcome))


@dataclass(frozen=True)
class Device:
    id: str
    name: str = ""
    driver: str = ""
    is_gpu: bool = False


@dataclass(frozen=True)
class Shard:
    index: int  # from 1
    count: int

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass(frozen=True)
class EmptyCell:
    row: str
    column: str
    reason: str


@dataclass(frozen=True)
class StaleExpectation:
    line: int
    pattern: str
    reason: str


@dataclass(frozen=True)
class Report:
    arch: str
    backend: str
    devices: tuple[Device, ...]
    offset_overloads: str = ""
    compile_only: bool = False
    level: str = ""
    keyword: str = ""
    selection: str = ""  # a digest of the selected case IDs, the same in every shard
    shard: Shard | None = None
    seed: int = 0
    load_store_opt: int | None = None
    versions: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    started: str = ""
    seconds: float = 0.0
    finished: bool = True
    stopped_because: str = ""
    planned: int = 0
    kernels: int = 0
    stale_expectations: tuple[StaleExpectation, ...] = ()
    rules: dict[str, str] = field(default_factory=dict)
    empty_cells: tuple[EmptyCell, ...] = ()
    cases: tuple[Record, ...] = field(kw_only=True)

    def counts(self) -> dict[Outcome, int]:
        counted = Counter(record.outcome for record in self.cases)
        return {outcome: counted[outcome] for outcome in OUTCOMES if counted[outcome]}

    def failures(self) -> list[Record]:
        return [record for record in self.cases if record.outcome in FAILURES]

    def objection(self) -> str | None:
        """Why this run does not count as a success, if it does not."""
        if not self.finished:
            return f"the run did not finish ({self.stopped_because or 'no reason recorded'})"
        if failures := self.failures():
            return f"{len(failures):,} of {len(self.cases):,} cases failed, crashed or timed out"
        judged = {record.device for record in self.cases if record.outcome != "unsupported"}
        if not judged:
            return "no case ran"
        if idle := [device.id for device in self.devices if device.id not in judged]:
            return f"no case ran on {', '.join(idle)}"
        return None

    def conditions(self) -> dict[str, object]:
        """What two reports must share for their cases to be parts of one run."""
        return {
            "profile": self.arch,
            "back end": self.backend,
            "--compile-only": self.compile_only,
            "--level": self.level,
            "-k": self.keyword,
            "--seed": self.seed,
            "--load-store-opt": self.load_store_opt,
            **{f"version of {name}": version for name, version in self.versions.items()},
            **self.environment,
            "device": sorted({device.name for device in self.devices}),
            "driver": sorted({device.driver for device in self.devices}),
            "selection of cases": self.selection,
        }

    def command_for(self, record: Record) -> str:
        """The shell command that runs one case again, as this run did."""
        words = ["pyjm", "conform"]
        if self.compile_only:
            words += ["--compile-only"]
        else:
            words += ["--device", record.device, "--backend", self.backend]
        words += ["--arch", self.arch, "--level", self.level, "--seed", str(self.seed)]
        if self.load_store_opt is not None:
            words += ["--load-store-opt", str(self.load_store_opt)]
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.environment.items()]
        return " ".join([*variables, shlex.join([*words, "--case", record.id])])


def first_difference(one: dict[str, object], other: dict[str, object]) -> str | None:
    """Words such as "--seed (0 and 7)", for two results of `Report.conditions`."""
    for name in one | other:
        if one.get(name) != other.get(name):
            return f"{name} ({one.get(name)!r} and {other.get(name)!r})"
    return None

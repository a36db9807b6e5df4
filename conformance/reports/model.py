"""The report. Its fields are the JSON format's keys: add to them, but never rename one."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

FORMAT = 1

Outcome = Literal["pass", "built", "fail", "crash", "timeout", "xfail", "xpass", "unsupported"]
ExcuseKind = Literal["gap", "known_fault", "interpretation", "expectations"]
Stage = Literal[  # where a failure happened
    "",  # there was none, or the report is of a release that did not record this
    "source",  # compiling to SPIR-V
    "build",  # compiling that to machine code
    "unproven",  # nothing shows that the device executes kernels; no excuse covers this
    "launch",  # the device executes other kernels, but this one did not reach its end
    "run",  # the case ended in an error, a crash or a timeout
    "result",  # the case ran, and its result is wrong
]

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
    stage: Stage = ""
    launches: int = 0  # those of its kernel that are proven to have run
    broken_2d_rules: tuple[str, ...] = ()  # by its kernel's messages; only a simulator can tell
    shrunk_to: str = ""  # of a generated program: the ID of its smallest part that still fails

    @property
    def module(self) -> str:
        return self.id.partition(".")[0]

    @property
    def actual_outcome(self) -> Outcome:
        """What it would be without its excuse."""
        return self.excuse.actual if self.excuse else self.outcome

    def excused(self, kind: ExcuseKind, reason: str) -> "Record":
        """This result, given that a failure was expected."""
        if self.excuse or self.outcome == "unsupported" or self.stage == "unproven":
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
    simulated: bool = False  # its device is the virtual PVC
    strict: bool = False  # no excuse counts
    level: str = ""
    files: tuple[str, ...] = ()  # the user's own test modules, if they took the suite's place
    keyword: str = ""
    generate: float = 0.0  # the seconds of --generate, which takes the level's place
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

    def passes_with_forbidden_messages(self) -> list[Record]:
        """Hardware may fail these: the simulator does a forbidden message's arithmetic ideally."""
        return [case for case in self.cases if case.outcome == "pass" and case.broken_2d_rules]

    @property
    def failing_outcomes(self) -> tuple[Outcome, ...]:
        return (*FAILURES, "xfail") if self.strict else FAILURES

    def failures(self) -> list[Record]:
        failing = self.failing_outcomes
        return [record for record in self.cases if record.outcome in failing]

    def objection(self) -> str | None:
        """Why this run does not count as a success, if it does not."""
        if not self.finished:
            return f"the run did not finish ({self.stopped_because or 'no reason recorded'})"
        if len(self.cases) < self.planned:
            return f"the report has {len(self.cases):,} of {self.planned:,} results"
        if failures := self.failures():
            return f"{len(failures):,} of {len(self.cases):,} cases failed, crashed or timed out"
        judged = {record.device for record in self.cases if record.outcome != "unsupported"}
        if not judged:
            return "no case ran"
        if idle := [device.id for device in self.devices if device.id not in judged]:
            return f"no case ran on {', '.join(idle)}"
        if untried := self._devices_with_only_expectations():
            verb = "was built for" if self.compile_only else "ran on"
            return f"no kernel {verb} {', '.join(untried)}, which no expectation can excuse"
        return None

    def _devices_with_only_expectations(self) -> list[str]:
        """Where expectations excuse cases that gave no result, and no kernel got any further.

        A wildcard would otherwise turn a broken compiler, or a time limit, into a pass.
        """
        stages_without_result = ["source", "build", "launch"]
        if self.kernels:  # otherwise an error need not have had a kernel behind it
            stages_without_result += ["unproven", "run"]
        excused, working = set(), set()
        for record in self.cases:
            is_expected = record.excuse and record.excuse.kind == "expectations"
            if record.launches or record.actual_outcome == "built":
                working.add(record.device)
            elif is_expected and record.stage in stages_without_result:
                excused.add(record.device)
        return sorted(excused - working)

    def conditions(self) -> dict[str, object]:
        """What two reports must share for their cases to be parts of one run."""
        return {
            "profile": self.arch,
            "back end": self.backend,
            "--compile-only": self.compile_only,
            "being simulated": self.simulated,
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


def selection_digest(case_ids: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(set(case_ids))).encode()).hexdigest()[:16]


def first_difference(one: dict[str, object], other: dict[str, object]) -> str | None:
    """Words such as "--seed (0 and 7)", for two results of `Report.conditions`."""
    for name in one | other:
        if one.get(name) != other.get(name):
            return f"{name} ({one.get(name)!r} and {other.get(name)!r})"
    return None

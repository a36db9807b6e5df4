"""What a probe run records. The fields are its JSON's keys: add to them, but never rename one."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from ..reports.model import Device

FORMAT = 1

Result = Literal["right", "wrong", "crash", "timeout", "did not build", "not run"]
RESULTS: tuple[Result, ...] = get_args(Result)
Severity = Literal["legal", "warning", "error"]
Evidence = Literal["hardware", "simulated", "portable", "none"]

_MEANINGS: dict[Evidence, str] = {
    "hardware": "The results show what this device did with this driver, and promise no more.",
    "simulated": "Only hardware makes a probe meaningful. These results show the addresses that "
    "Intel's compiler computes, but the simulator carries out a forbidden 2D message as it is "
    "written, which silicon may not.",
    "portable": "Only hardware makes a probe meaningful. No matrix engine was used, so these "
    "results show only what pyjm's portable code does.",
    "none": "Only hardware makes a probe meaningful, and no kernel is known to have run.",
}
NO_JUDGEMENT = (
    "A probe passes no judgement: an illegal access may do anything. It counts as right if it "
    "moved exactly the elements that its arguments name."
)


@dataclass(frozen=True)
class Observation:
    """One access, pyjm's verdict on it, and what the device did."""

    id: str
    boundary: str
    value: int  # of the swept argument, in the boundary's unit
    direction: str
    form: str
    tile: str
    arguments: dict[str, object]  # the keywords of `pyjm.check` that give the verdict
    verdict: Severity
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    result: Result
    message: str = ""
    cell_map: tuple[str, ...] = ()
    log: str = ""
    broken_2d_rules: tuple[str, ...] = ()

    @property
    def verdict_in_words(self) -> str:
        """An error outweighs the warnings."""
        rules = ", ".join(self.errors or self.warnings)
        return f"{self.verdict}: {rules}" if rules else self.verdict


@dataclass(frozen=True)
class SweptArgument:
    """What a reader needs to know of a boundary."""

    name: str
    title: str
    rules: tuple[str, ...]
    argument: str
    unit: str


@dataclass(frozen=True)
class Survey:
    evidence: Evidence
    device: Device
    arch: str
    backend: str
    offset_overloads: str
    load_store_opt: int | None
    versions: dict[str, str]
    environment: dict[str, str]
    started: str
    finished: bool
    stopped_because: str
    boundaries: tuple[SweptArgument, ...]
    probes: tuple[Observation, ...]

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.evidence]

    def facts(self) -> list[tuple[str, str]]:
        device = self.device
        lines = [
            ("Device", f"{device.name} ({device.id}, driver {device.driver})"),
            ("Profile", self.arch),
            ("Back end", self.backend),
            ("Offset overloads", self.offset_overloads),
        ]
        if self.load_store_opt is not None:
            lines.append(("Load/store opt", str(self.load_store_opt)))
        return lines

    def across(self, boundary: SweptArgument) -> list[Observation]:
        return [probe for probe in self.probes if probe.boundary == boundary.name]


def tally(observations: Iterable[Observation]) -> str:
    counts = Counter(each.result for each in observations)
    return ", ".join(f"{counts[result]:,} {result}" for result in RESULTS if counts[result])


def value_label(value: int) -> str:
    """Those near 2^24 are written as their distance from it."""
    distance = value - 2**24
    if abs(distance) > 2**12:
        return str(value)
    return f"2^24{distance:+}" if distance else "2^24"


def survey_json(survey: Survey) -> str:
    """It has one probe on each line, for grep and diff."""
    head = {"format": FORMAT, "kind": "probe", **asdict(survey)}
    probes = ",\n".join(f"  {json.dumps(probe)}" for probe in head.pop("probes"))
    fields = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    return f'{{\n{fields} "probes": [\n{probes}\n ]\n}}\n'

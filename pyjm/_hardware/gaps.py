"""Operations that the specifications promise and a compiler does not build.

The data is in gaps.toml. This module needs no compiler, so that a call can be refused before its
kernel reaches one.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pyjm._hardware.operation import MadOperation, Operation
from pyjm._hardware.profiles import profile_named
from pyjm._hardware.vocabulary import Form, Kind, Layout, Memory

Pattern = Mapping[str, list[str | int]]


@dataclass(frozen=True)
class Gap:
    what: str  # the operations, in words
    fix: str
    message: str  # the compiler's, for one of them
    symptoms: tuple[str, ...]  # regular expressions for what it says of any of them
    compiler: str
    archs: tuple[str, ...]  # names of profiles, engines and families
    patterns: tuple[Pattern, ...]
    is_silent: bool  # the build succeeds, and its code is wrong

    def covers(self, operation: Operation) -> bool:
        traits = _traits(basic(operation))
        return any(_matches(pattern, traits) for pattern in self.patterns)

    def explains(self, complaint: str) -> bool:
        """Whether a build that failed with these words failed because of this gap."""
        return any(re.search(symptom, complaint) for symptom in self.symptoms)


def basic(operation: Operation) -> Operation:
    """What the compiler sees. Operations that reach it as the same instructions become equal."""
    if isinstance(operation, MadOperation):
        return operation
    if operation.form == Form.FALLBACK:
        operation = replace(operation, form=Form.REGULAR, memory=Memory.LOCAL)
    elif operation.form == Form.OFFSET:
        operation = replace(operation, form=Form.REGULAR)
    if operation.kind in (Kind.COPY, Kind.APPLY_TWO):
        operation = replace(operation, kind=Kind.APPLY)
    if operation.kind not in (Kind.LOAD, Kind.STORE, Kind.PREFETCH):
        operation = replace(operation, layout=Layout.ROW_MAJOR, memory=Memory.GLOBAL)
    return operation


def _traits(operation: Operation) -> dict[str, str | int]:
    if isinstance(operation, MadOperation):
        m, n, k = operation.shape
        traits: dict[str, str | int] = {"kind": Kind.MAD, "element": operation.types[0]}
        return traits | {"shape": f"{m}x{n}x{k}", "sub_group_size": operation.sub_group_size}
    return vars(operation) | {"shape": f"{operation.rows}x{operation.cols}"}


def _matches(pattern: Pattern, traits: Mapping[str, str | int]) -> bool:
    for key, values in pattern.items():
        name = key.removeprefix("not_")
        if name not in traits:
            return False
        must_be_listed = not key.startswith("not_")
        if (traits[name] in values) != must_be_listed:
            return False
    return True


def _symptoms(row: Mapping[str, str]) -> tuple[str, ...]:
    symptoms = [re.escape(row["message"])]
    if "symptom" in row:
        symptoms.append(row["symptom"])
    if "missing" in row:  # the compiler spells its prefix both as spirv and as spriv
        symptoms.append(rf"undefined reference to `__builtin_sp\w+v_{row['missing']}")
    return tuple(symptoms)


@cache
def all_gaps() -> tuple[Gap, ...]:
    import tomllib

    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return tuple(
        Gap(
            what=row["what"],
            fix=row["fix"],
            message=row["message"],
            symptoms=_symptoms(row),
            compiler=row["compiler"],
            archs=tuple(row["archs"]),
            patterns=tuple(row["all"] | pattern for pattern in row.get("any", [{}])),
            is_silent=row.get("silent", False),
        )
        for row in table["gap"]
    )


@cache
def gaps_of(arch: str) -> tuple[Gap, ...]:
    profile = profile_named(arch)
    names = {profile.name, profile.engine, profile.family}
    return tuple(gap for gap in all_gaps() if names.intersection(gap.archs))


def find_gaps(arch: str, operations: Iterable[Operation]) -> list[Gap]:
    """In the order of the operations. A gap that covers several of them is repeated."""
    return [gap for operation in operations for gap in gaps_of(arch) if gap.covers(operation)]


def find_gap(arch: str, operations: Iterable[Operation]) -> Gap | None:
    """The gap of the first operation that has one."""
    return next(iter(find_gaps(arch, operations)), None)

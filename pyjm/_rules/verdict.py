"""What a check finds."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pyjm import _cxx_rules


@dataclass(frozen=True)
class Finding:
    """One broken rule: its name, what is wrong, and what to do about it."""

    rule: str
    message: str
    fix: str

    def __str__(self) -> str:
        return f"{self.message} {self.fix}"


@dataclass(frozen=True)
class Verdict:
    """`unchecked` names the rules that apply but lacked an input."""

    errors: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.errors

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [f"error [{finding.rule}]: {finding}" for finding in self.errors]
        lines += [f"warning [{finding.rule}]: {finding}" for finding in self.warnings]
        return "\n".join(lines) or "legal"


class RestrictionError(ValueError):
    """A call breaks the rules in `findings`."""

    __module__ = "pyjm"

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__("\n".join(f"[{finding.rule}] {finding}" for finding in self.findings))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.findings,)


class RestrictionWarning(UserWarning):
    """A call is legal by the specification, but there is evidence that hardware mishandles it."""

    __module__ = "pyjm"


def verdict_of(findings: Iterable[Finding], unchecked: Iterable[str] = ()) -> Verdict:
    found = tuple(findings)
    return Verdict(
        tuple(finding for finding in found if _cxx_rules.RULE_IS_ERROR[finding.rule]),
        tuple(finding for finding in found if not _cxx_rules.RULE_IS_ERROR[finding.rule]),
        tuple(map(str, unchecked)),
    )


def enforce(verdict: Verdict, stacklevel: int = 2) -> None:
    """Raises the errors, else emits the warnings. `stacklevel` counts from the caller."""
    if verdict.errors:
        raise RestrictionError(verdict.errors)
    for finding in verdict.warnings:
        warnings.warn(f"[{finding.rule}] {finding}", RestrictionWarning, stacklevel=stacklevel + 1)

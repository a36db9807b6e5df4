"""Switching rules off by name. That hides their findings, and changes nothing on the device."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from pyjm._rules.verdict import Verdict
from pyjm._rules.wording import Rule
from pyjm._wording import shown, suggestion


def rules_named(names: Any) -> frozenset[str]:
    """`names` is one rule's name, or several."""
    is_many = isinstance(names, Iterable) and getattr(names, "ndim", 1) == 1
    listed: list[Any] = [*names] if is_many and not isinstance(names, str) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"ignore must name rules, as in ['row-overrun'], not {shown(names)}.")
    return frozenset(map(_rule_named, listed))


def _rule_named(name: str) -> str:
    spelt = name.strip().lower().replace("_", "-")
    known = sorted(map(str, Rule))
    if spelt not in known:
        raise ValueError(
            f"unknown rule {shown(name)}.{suggestion(spelt, known)} Choices: {', '.join(known)}."
        )
    return spelt


def without(rules: Collection[str], verdict: Verdict) -> Verdict:
    if not rules:
        return verdict
    return replace(
        verdict,
        errors=tuple(each for each in verdict.errors if each.rule not in rules),
        warnings=tuple(each for each in verdict.warnings if each.rule not in rules),
    )

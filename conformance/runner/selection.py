"""Which cases a run takes from the catalogue."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from pyjm._rules.wording import Rule
from pyjm._testing.cases import Case
from pyjm._wording import closest, suggestion

from ..plugin.catalogue import module_of
from ..reports.expectations import has_wildcard, wildcard_pattern
from ..specifications import NAMES_IN_REPORTS, name_in_reports
from .keywords import matcher_of, words_of


def one_for_each_kernel(cases: Iterable[Case]) -> list[Case]:
    """What --compile-only reports on: each kernel, under the rule and cell of its first case."""
    firsts: dict[str, Case] = {}
    for case in cases:
        if case.kernel and case.kernel.name not in firsts:
            kernel_id = f"{module_of(case)}.kernel.{case.kernel.name}"
            firsts[case.kernel.name] = replace(
                case, id=kernel_id, arguments={}, interpretation=None
            )
    return list(firsts.values())


@dataclass(frozen=True)
class Selection:
    keyword: str = ""
    ids: tuple[str, ...] = ()  # each may have wildcards
    rules: tuple[str, ...] = ()  # under either of their names

    def apply(self, cases: Sequence[Case], *, compile_only: bool) -> list[Case]:
        """Under --compile-only a kernel is chosen by its own ID or by that of any of its cases."""
        kernels = one_for_each_kernel(cases) if compile_only else []
        named = matching_ids(self.ids, [case.id for case in (*cases, *kernels)])
        rules = set(map(_folded, self.rules))
        matches = matcher_of(self.keyword)

        def is_chosen(case: Case, *other_ids: str) -> bool:
            ids = case.id, *other_ids
            is_named = not self.ids or not named.isdisjoint(ids)
            return (
                is_named and (not rules or _folded(case.rule) in rules) and matches(" ".join(ids))
            )

        if not compile_only:
            return [case for case in cases if is_chosen(case)]
        by_name = {case.kernel.name: case for case in kernels if case.kernel}
        chosen = {
            case.kernel.name
            for case in cases
            if case.kernel and is_chosen(case, by_name[case.kernel.name].id)
        }
        return [case for name, case in by_name.items() if name in chosen]

    def require_known_rules(self, known: Collection[str]) -> None:
        for rule in self.rules:
            if _folded(rule) in map(_folded, known):
                continue
            if _folded(rule) in list(Rule):
                raise ValueError(
                    f"no case checks the rule {rule!r}, which only pyjm's own checks apply. The "
                    f"suite's rules are {', '.join(sorted(known))}."
                )
            raise ValueError(
                f"unknown rule {rule!r}.{suggestion(rule, [*known, *NAMES_IN_REPORTS])} Choices: "
                f"{', '.join(sorted(known))}."
            )

    def hint(self, cases: Sequence[Case]) -> str:
        """Sentences on the words of -k that no ID holds."""
        ids = "\n".join(case.id for case in cases).lower()
        parts = set(re.split(r"[.\n]", ids))
        absent = [word for word in words_of(self.keyword) if word not in ids]
        return "".join(f" No ID has {word!r}.{suggestion(word, parts)}" for word in absent)


def _folded(rule: str | None) -> str:
    """One spelling for each rule, however it was typed."""
    return name_in_reports((rule or "").strip().lower().replace("_", "-"))


def matching_ids(patterns: Iterable[str], ids: Sequence[str]) -> set[str]:
    """The IDs that any pattern names, in upper or lower case. Each must name at least one."""
    by_lower_case = {case_id.lower(): case_id for case_id in ids}
    found: set[str] = set()
    for pattern in patterns:
        if has_wildcard(pattern):
            matches = set(filter(wildcard_pattern(pattern).fullmatch, ids))
        else:
            matches = {by_lower_case[name] for name in [pattern.lower()] if name in by_lower_case}
        if not matches:
            close = closest(pattern, ids, 0.9)
            guess = f" Did you mean {close}?" if close else ""
            raise ValueError(
                f"no case {pattern!r} at this level and profile.{guess} "
                "--list --level full shows every ID of this profile."
            )
        found |= matches
    return found

"""Which cases a run takes from the catalogue."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyjm._testing.cases import Case
from pyjm._wording import closest, suggestion

from ..plugin.catalogue import module_of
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
    exact_ids: tuple[str, ...] = ()

    def apply(self, cases: Sequence[Case], *, compile_only: bool) -> list[Case]:
        """Under --compile-only a kernel is chosen by its own ID or by that of any of its cases."""
        kernels = one_for_each_kernel(cases) if compile_only else []
        self._require_known([case.id for case in (*cases, *kernels)])
        exact = {case_id.lower() for case_id in self.exact_ids}
        matches = matcher_of(self.keyword)

        def is_chosen(*ids: str) -> bool:
            is_named = not exact or any(case_id.lower() in exact for case_id in ids)
            return is_named and matches(" ".join(ids))

        if not compile_only:
            return [case for case in cases if is_chosen(case.id)]
        by_name = {case.kernel.name: case for case in kernels if case.kernel}
        chosen = {
            case.kernel.name
            for case in cases
            if case.kernel and is_chosen(case.id, by_name[case.kernel.name].id)
        }
        return [case for name, case in by_name.items() if name in chosen]

    def hint(self, cases: Sequence[Case]) -> str:
        """Sentences on the words of -k that no ID holds."""
        ids = "\n".join(case.id for case in cases).lower()
        parts = set(re.split(r"[.\n]", ids))
        absent = [word for word in words_of(self.keyword) if word not in ids]
        return "".join(f" No ID has {word!r}.{suggestion(word, parts)}" for word in absent)

    def _require_known(self, ids: Sequence[str]) -> None:
        known = {case_id.lower() for case_id in ids}
        for case_id in self.exact_ids:
            if case_id.lower() not in known:
                close = closest(case_id, ids, 0.9)
                raise ValueError(
                    f"no case {case_id!r} at this level and profile. "
                    + (f"Did you mean {close}? " if close else "")
                    + "--list shows the IDs, and --level full has them all."
                )

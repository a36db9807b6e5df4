"""Declaring cases. Both decorators are pytest marks, which the plugin reads."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field

import pytest

from pyjm._testing.kernels import KernelSource
from pyjm._wording import shown

# What can stand in -k, in an expectations file and in a file's name.
CASE_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")

CaseSource = Callable[[str, str], Iterable[object]]  # takes the profile's name and the level


@dataclass(frozen=True)
class Case:
    """One set of arguments for a test function.

    `id` has dots between its parts, and is what reports, -k and expectations know the case by.
    The function gets those `arguments` that it has parameters for, and `kernel` if it asks for it.
    Naming the kernel here lets it share a build with others, and lets --compile-only find it.
    """

    id: str
    arguments: Mapping[str, object] = field(default_factory=dict, compare=False)
    _: KW_ONLY
    kernel: KernelSource | None = None
    rule: str | None = None  # by default, that of its test function
    cell: tuple[str, str] | None = None  # its row and column in the report's coverage matrix
    interpretation: str | None = None  # the ambiguity that `by_interpretation` refers to

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not CASE_ID.fullmatch(self.id):
            raise ValueError(
                f"{shown(self.id)} is no case ID. Use letters, digits, `_`, `-` and `.`, as in "
                "'mine.store.7x16'."
            )
        if not isinstance(self.arguments, Mapping):
            raise TypeError(
                f"the arguments of {self.id} must be a dict, not {shown(self.arguments)}. Write "
                "Case(id, {'stride': 32}, kernel=...)."
            )
        if not isinstance(self.kernel, KernelSource | None):
            raise TypeError(f"kernel must be a KernelSource, not {shown(self.kernel)}.")
        for name, value in (("rule", self.rule), ("interpretation", self.interpretation)):
            if not isinstance(value, str | None):
                raise TypeError(f"the {name} of {self.id} must be text, not {shown(value)}.")
        if self.cell is not None and not _is_pair_of_labels(self.cell):
            raise TypeError(f"cell must be the labels (row, column), not {shown(self.cell)}.")


def _is_pair_of_labels(cell: object) -> bool:
    return isinstance(cell, tuple) and list(map(type, cell)) == [str, str]


def rule(name: str, section: str | None = None) -> pytest.MarkDecorator:
    """Names the rule that a test function checks.

    With `section`, the place in a specification that states it, this defines a new rule. The first
    paragraph of the function's docstring is then the rule's wording in reports.
    """
    if not isinstance(name, str) or not isinstance(section, str | None):
        raise TypeError(f"a rule's name and section are text, as in @rule('load'): {shown(name)}.")
    return pytest.mark.pyjm_rule.with_args(name, section)


def for_each(cases: Iterable[Case] | CaseSource) -> pytest.MarkDecorator:
    """Runs a test function once for each case.

    `cases` is a list, or a function that takes the profile's name and the level and returns one.
    Test functions may share such a function. Each then gets the cases that name its rule, and
    one without `@rule` gets the rest.
    """
    if callable(cases):
        return pytest.mark.pyjm_for_each.with_args(cases)
    listed = list(cases) if isinstance(cases, Iterable) else []
    if not listed or not all(isinstance(case, Case) for case in listed):
        raise TypeError(f"for_each needs a list of one Case or more, not {shown(listed or cases)}.")
    return pytest.mark.pyjm_for_each.with_args(lambda arch, level: listed)

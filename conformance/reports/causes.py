"""Failures grouped by cause, and what each group's cases share that the passing ones lack.

Failures are first split by their symptom. Where that does not name a cause, as "wrong result" does
not, a group grows from its simplest case for as long as nearly all cases with its traits fail.
A set of cases is an integer here, with a bit for each, so that thousands are quick to handle.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from .description import Condition, describe
from .model import SUCCESSES, Record, Report
from .symptoms import symptom_of
from .traits import complexity_of, traits_of

# Some cases pass in spite of a fault, as a fill with 0 does if the fault loses the value.
_LEAST_SHARE_FAILING = 0.75
_MOST_GROUPS_OF_A_MODULE = 5
_MOST_MODULES_DESCRIBED_APART = 3
_MOST_VALUES_NAMED = 4
# Of two traits that set the same cases apart, a description keeps the one that is later here. Any
# other trait ranks with the shape.
_BY_IMPORTANCE = (
    *("variant", "shape", "rule", "type", "layout", "use", "memory", "sub-group size", "bits"),
    *("call", "form", "device"),
)
_SAID_IF_SHARED = ("form", "use", "type", "shape", "layout")

# The values that each trait takes in a group. A case that lacks a trait has the value "".
Values = dict[str, frozenset[str]]


@dataclass(frozen=True)
class Group:
    symptom: str
    traits: str  # in words
    records: list[Record]  # the simplest first
    passes: int  # the cases that have these traits too, and passed

    @property
    def heading(self) -> str:
        """As in "all 16: checked fill, 8- and 16-bit types"."""
        count = len(self.records)
        if self.passes:
            return f"{count:,} of {count + self.passes:,}: {self.traits}"
        return f"all {count:,}: {self.traits}" if count > 1 else self.traits


def failure_groups(report: Report) -> list[Group]:
    """The largest first."""
    if not (failures := report.failures()):
        return []
    cases = _Cases(failures, [record for record in report.cases if record.outcome in SUCCESSES])
    by_symptom = defaultdict(list)
    for number in sorted(range(len(failures)), key=cases.complexity):
        by_symptom[symptom_of(failures[number])].append(number)
    groups = []
    for symptom, numbers in by_symptom.items():
        for members in [numbers] if symptom.names_the_cause else cases.split(numbers):
            traits, passes = cases.in_words(members)
            records = [failures[number] for number in members]
            groups.append(Group(symptom.words, traits, records, passes))
    return sorted(groups, key=lambda group: -len(group.records))


class _Cases:
    """The failures, numbered from 0, and then the passes."""

    def __init__(self, failures: list[Record], passes: list[Record]) -> None:
        self._records = [*failures, *passes]
        self._traits = [traits_of(record) for record in self._records]
        self._names = list({name: None for traits in self._traits for name in traits})
        self._all = (1 << len(self._records)) - 1
        self._passes = self._all >> len(failures) << len(failures)
        self._having: dict[str, dict[str, int]] = {name: defaultdict(int) for name in self._names}
        for number, traits in enumerate(self._traits):
            for name, value in traits.items():
                self._having[name][value] |= 1 << number
        for having in self._having.values():
            having[""] |= self._all & ~reduce(or_, having.values())

    def complexity(self, number: int) -> tuple[bool, int, bool, int, bool, str]:
        return complexity_of(self._records[number], self._traits[number])

    def split(self, failures: list[int]) -> list[list[int]]:
        """Each module is split by itself, as it has traits of its own. Like groups then join."""
        by_conditions: dict[frozenset[Condition], list[int]] = defaultdict(list)
        for numbers in self._by_module(failures):
            for group in self._split_module(numbers):
                conditions, _ = self.what_sets_apart(group)
                shared = (each for each in conditions if each.trait not in ("module", "call"))
                by_conditions[frozenset(shared)] += group
        return [sorted(group, key=self.complexity) for group in by_conditions.values()]

    def in_words(self, failures: list[int]) -> tuple[str, int]:
        """What sets these failures apart, and how many passes fit those words too.

        One fault may show in modules that share few traits. Each then gets words of its own.
        """
        conditions, passes = self.what_sets_apart(failures)
        modules = self._by_module(failures)
        if 1 < len(modules) <= _MOST_MODULES_DESCRIBED_APART:
            apart = [self.what_sets_apart(numbers) for numbers in modules]
            if (fewer_passes := sum(count for _, count in apart)) < passes:
                return "; or ".join(describe(each) for each, _ in apart), fewer_passes
        return describe(conditions), passes

    def _by_module(self, failures: list[int]) -> list[list[int]]:
        by_module = defaultdict(list)
        for number in failures:
            by_module[self._records[number].module].append(number)
        return list(by_module.values())

    def _split_module(self, failures: list[int]) -> list[list[int]]:
        """Whatever is left after the last group that is allowed makes one more."""
        groups: list[list[int]] = []
        while failures and len(groups) < _MOST_GROUPS_OF_A_MODULE:
            group = self._grow(failures)
            groups.append([number for number in failures if group >> number & 1])
            failures = [number for number in failures if not group >> number & 1]
        return [*groups, failures] if failures else groups

    def _grow(self, failures: list[int]) -> int:
        """Starts from the first failure, and adds each other one that brings few passes along."""
        candidates = sum(1 << number for number in failures)
        by_trait, group = [0] * len(self._names), 0
        # Steps that bring no pass go first, since they are the surest to have the same cause.
        for least_share in (1.0, _LEAST_SHARE_FAILING):
            for number in failures:
                if group >> number & 1:
                    continue
                traits = self._traits[number]
                widened = [
                    cases | self._having[name][traits.get(name, "")]
                    for name, cases in zip(self._names, by_trait, strict=True)
                ]
                covered = reduce(and_, widened)
                added = covered & ~group
                failing = (added & candidates).bit_count()
                if not group or failing >= least_share * (failing + self._count_passes(added)):
                    by_trait, group = widened, covered
        return group

    def what_sets_apart(self, failures: list[int]) -> tuple[list[Condition], int]:
        """The fewest conditions that let in the fewest passes, and how many passes that is."""
        values = {
            name: frozenset(self._traits[number].get(name, "") for number in failures)
            for name in self._names
        }
        if not self._passes:  # nothing to tell them from, so all that they share is said
            shared = [name for name in _SAID_IF_SHARED if _is_one_value(values.get(name))]
            return [Condition(name, values[name]) for name in ("module", *shared)], 0
        conditions = []
        for name in sorted(values.keys() - {"module"}, key=_importance):
            others = self._matching({each: values[each] for each in values if each != name})
            shut_out = others & self._passes & ~self._matching({name: values[name]})
            shut_out_values = {
                value for value, cases in self._having[name].items() if cases & shut_out
            }
            condition = _shortest(name, values[name], frozenset(shut_out_values))
            if condition is None:
                del values[name]
                continue
            if condition.is_negated:
                values[name] = frozenset(self._having[name]) - condition.values
            conditions.append(condition)
        passes = self._count_passes(self._matching(values))
        return [Condition("module", values["module"]), *conditions], passes

    def _matching(self, values: Values) -> int:
        cases = self._all
        for name, allowed in values.items():
            cases &= reduce(or_, (self._having[name][value] for value in allowed))
        return cases

    def _count_passes(self, cases: int) -> int:
        return (cases & self._passes).bit_count()


def _is_one_value(values: frozenset[str] | None) -> bool:
    return values is not None and len(values) == 1 and "" not in values


def _importance(name: str) -> tuple[int, str]:
    return (_BY_IMPORTANCE.index(name) if name in _BY_IMPORTANCE else 1), name


def _shortest(name: str, failing: frozenset[str], passing: frozenset[str]) -> Condition | None:
    """None if the trait sets no pass apart, or would need too many words to do it."""
    if not passing:
        return None
    if len(failing) <= _MOST_VALUES_NAMED and "" not in failing:
        return Condition(name, failing)
    if len(passing) <= _MOST_VALUES_NAMED and "" not in passing:
        return Condition(name, passing, is_negated=True)
    return None

"""Every case of some test modules, for a profile and a level. Listing them needs no device."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from types import ModuleType

from pyjm._testing.cases import Case, CaseSource
from pyjm._testing.kernels import KernelSource
from pyjm._wording import shown, suggestion

from ..specifications import name_in_reports
from .functions import CaseFunction, Function, case_functions
from .modules import SUITE_FOLDER, describe_error, suite_modules

LEVELS = ("quick", "full")

# Cases are listed by the first part of their ID, in this order, with any other part last.
_ORDER = (
    "restrictions combinations load store annotated_ptr clipping fallback prefetch mad "
    "interactions tile_arrays fill apply copy tf32 scan sequences generated"
)
_RANKS = {name: rank for rank, name in enumerate(_ORDER.split())}

Cell = tuple[str, str]


class Catalogue:
    """A source of cases is called when its cases are first needed, and only once."""

    def __init__(
        self, modules: Sequence[ModuleType], arch: str, level: str, named: Sequence[str] = ()
    ) -> None:
        """Of the IDs in `named`, those that a source can make on request join the level's."""
        self._arch, self._level, self._named = arch, level, named
        self.tests = {test.function: test for module in modules for test in case_functions(module)}
        self._tests_of_source: dict[CaseSource, list[CaseFunction]] = {}
        for test in self.tests.values():
            self._tests_of_source.setdefault(test.source, []).append(test)
        self._assigned: dict[CaseSource, list[tuple[Case, CaseFunction]]] = {}
        self._empty_cells: dict[Cell, str] = {}

    @cached_property
    def cases(self) -> list[Case]:
        """Always in the same order, in which the cases of a kernel are together."""
        cases = [case for source in self._tests_of_source for case, _ in self._cases_from(source)]
        _require_distinct(cases)
        return sorted(cases, key=lambda case: _rank(module_of(case)))

    def cases_of(self, function: Function) -> list[Case]:
        if (test := self.tests.get(function)) is None:
            raise ValueError(
                f"{function.__qualname__} must be at the top of its module. Move it there."
            )
        return [case for case, owner in self._cases_from(test.source) if owner is test]

    @cached_property
    def test_by_case_id(self) -> dict[str, CaseFunction]:
        pairs = (pair for source in self._tests_of_source for pair in self._cases_from(source))
        return {case.id: test for case, test in pairs}

    @property
    def empty_cells(self) -> dict[Cell, str]:
        """Each cell of the coverage matrix that has no case, and why."""
        for source in self._tests_of_source:
            self._cases_from(source)
        by_module = sorted(self._empty_cells, key=lambda cell: _rank(cell[0].partition(":")[0]))
        return {cell: self._empty_cells[cell] for cell in by_module}

    @cached_property
    def citations(self) -> dict[str, str]:
        """Each rule that a case may cite, with its section and its wording."""
        of_suite = [test for module in suite_modules() for test in case_functions(module)]
        citations: dict[str, str] = {}
        for test in (*of_suite, *self.tests.values()):
            if not test.rule or test.section is None:
                continue
            if citations.setdefault(test.rule, test.citation) != test.citation:
                raise ValueError(
                    f"{test} defines the rule {test.rule!r} a second time. To cite that rule, "
                    f"write @rule({test.rule!r}) with no section."
                )
        return citations

    def find_unlisted(self, case_id: str) -> tuple[Case, CaseFunction] | None:
        """A case that need be in no level, such as a generated program."""
        for source, tests in self._tests_of_source.items():
            for case in self._made_on_request(source, [case_id]):
                return self._assign(case, tests)
        return None

    def _made_on_request(self, source: CaseSource, ids: Iterable[str]) -> list[Case]:
        if (make := getattr(source, "case_named", None)) is None:
            return []
        return [case for case_id in ids if (case := make(self._arch, case_id.lower()))]

    def _cases_from(self, source: CaseSource) -> list[tuple[Case, CaseFunction]]:
        if source not in self._assigned:
            tests = self._tests_of_source[source]
            cases = []
            for entry in self._call(source, tests[0]):
                if isinstance(entry, Case):
                    cases.append(entry)
                elif hasattr(entry, "cell") and hasattr(entry, "reason"):  # sweeps' EmptyCell
                    self._empty_cells[entry.cell] = entry.reason
                else:
                    raise TypeError(f"the cases of {tests[0]} include {shown(entry)}, not a Case.")
            requested = {case.id: case for case in self._made_on_request(source, self._named)}
            listed = {case.id for case in cases}
            cases += [case for case in requested.values() if case.id not in listed]
            self._assigned[source] = assigned = [self._assign(case, tests) for case in cases]
            _require_same_arguments(assigned)
        return self._assigned[source]

    def _call(self, source: CaseSource, test: CaseFunction) -> list[object]:
        try:
            return list(source(self._arch, self._level))
        except Exception as error:
            if test.file.parent == SUITE_FOLDER:
                raise
            cause = describe_error(error, test.file)
            raise ValueError(f"the cases of {test} cannot be listed: {cause}") from None

    def _assign(self, case: Case, tests: list[CaseFunction]) -> tuple[Case, CaseFunction]:
        """Finds the one test that runs the case, and fills in the case's rule and cell."""
        rule = case.rule and name_in_reports(case.rule)
        takers = [test for test in tests if rule is None or test.rule == rule]
        if not takers:  # a test that has no rule of its own takes the rest
            takers = [test for test in tests if test.rule is None]
        if len(takers) != 1:
            raise ValueError(
                f"{len(takers)} tests would run the case {case.id}, whose rule is {rule!r}. Give "
                f"the case the rule of exactly one of these: {', '.join(map(str, tests))}."
            )
        test = takers[0]
        rule = rule or test.rule
        if rule and rule not in self.citations:
            raise ValueError(
                f"{test} cites the unknown rule {rule!r}.{suggestion(rule, self.citations)} To "
                f"define a new one, give its place in a specification: @rule({rule!r}, SECTION)."
            )
        if case.rule != rule or case.cell is None:
            cell = case.cell or (f"{module_of(case)}: {test.function.__name__}", "all")
            case = replace(case, rule=rule, cell=cell)
        return case, test


def suite(arch: str, level: str) -> Catalogue:
    return Catalogue(suite_modules(), arch, level)


def module_of(case: Case) -> str:
    return case.id.partition(".")[0]


def _rank(module: str) -> int:
    return _RANKS.get(module, len(_RANKS))


def _require_same_arguments(assigned: Iterable[tuple[Case, CaseFunction]]) -> None:
    """A function's parameter is filled by all of its cases, or by none, as a fixture is."""
    firsts: dict[Function, tuple[Case, set[str]]] = {}
    for case, test in assigned:
        given = {*case.arguments, *(["kernel"] if case.kernel else [])}.intersection(
            test.parameters
        )
        if ignored := test.parameters_with_defaults.intersection(case.arguments):
            raise ValueError(
                f"{test} has a default for {min(ignored)!r}, so pytest would not pass it the value "
                f"of the case {case.id}. Remove the default."
            )
        first, given_first = firsts.setdefault(test.function, (case, given))
        if given != given_first:
            name = min(given ^ given_first)
            lacking = first if name in given else case
            raise ValueError(f"the case {lacking.id} has no {name!r}, which {test} takes. Add it.")


def _require_distinct(cases: Iterable[Case]) -> None:
    ids: set[str] = set()
    kernels: dict[str, KernelSource] = {}
    for case in cases:
        if case.id.lower() in ids:
            raise ValueError(f"two cases have the ID {case.id}. Give each an ID of its own.")
        ids.add(case.id.lower())
        if kernel := case.kernel:
            first = kernels.setdefault(kernel.name, kernel)
            if first is not kernel and first != kernel:
                raise ValueError(f"two different kernels are named {kernel.name}. Rename one.")

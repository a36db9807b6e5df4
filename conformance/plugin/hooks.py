"""The pytest hooks that turn a test function into cases, and a case's end into a record."""

import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence

import pytest

from pyjm._testing.cases import Case

from ..reports import wording
from ..reports.model import FAILURES, Record
from .batches import Build
from .catalogue import Catalogue
from .execute import Executor
from .functions import Function, arguments_of
from .modules import SUITE_FOLDER, file_of, suite_modules
from .plan import Settings

RECORD = pytest.StashKey[Record]()  # an item's result, once it has one

# What a test can end with, except for Ctrl-C.
_ENDINGS = (Exception, SystemExit, pytest.skip.Exception, pytest.fail.Exception)

Phase = Generator[None, None, None]


def _is_marked(item: pytest.Item) -> bool:
    return any(map(item.get_closest_marker, ("pyjm_rule", "pyjm_for_each")))


class CasePlugin(ABC):
    """pytest runs each case as an ordinary parametrised test. This watches how it ends."""

    def __init__(self, settings: Settings, executor: Executor) -> None:
        self.settings = settings
        self.executor = executor
        self._catalogues: dict[str, Catalogue] = {}
        self._cases: dict[tuple[Function, str], Case] = {}

    @abstractmethod
    def build_of(self, case: Case) -> Build:
        """The kernels that are compiled together with this case's."""

    def cases_of(self, function: Function) -> list[Case]:
        return self.catalogue_of(function).cases_of(function)

    def catalogue_of(self, function: Function) -> Catalogue:
        """The suite's modules have one catalogue between them, and any other has its own."""
        module = sys.modules[function.__module__]
        is_of_suite = file_of(module).parent == SUITE_FOLDER
        key = module.__name__.rpartition(".")[0] if is_of_suite else module.__name__
        if key not in self._catalogues:
            modules = suite_modules(key) if is_of_suite else [module]
            settings = self.settings
            catalogue = Catalogue(modules, settings.arch, settings.level, settings.named_cases)
            if not is_of_suite:
                _ = catalogue.cases  # refuses duplicates, which pytest would quietly rename
            self._catalogues[key] = catalogue
        return self._catalogues[key]

    def case_of(self, item: pytest.Item) -> Case | None:
        """None for a test that is no conformance case."""
        if not isinstance(item, pytest.Function):
            return None
        return self._cases.get((item.function, item.name.partition("[")[2].removesuffix("]")))

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if not _is_marked(metafunc.definition):
            return
        cases = self.cases_of(metafunc.function)
        rows = [arguments_of(case, self.executor.device_for(case)) for case in cases]
        # The function's other parameters are fixtures. The catalogue sees to it that rows agree.
        names = [name for name in metafunc.fixturenames if name in rows[0]]
        self.parametrize(metafunc, cases, names, [[row[name] for name in names] for row in rows])

    def parametrize(
        self,
        metafunc: pytest.Metafunc,
        cases: Sequence[Case],
        names: Sequence[str],
        values: Sequence[Sequence[object]],
    ) -> None:
        self._cases |= {(metafunc.function, case.id): case for case in cases}
        metafunc.parametrize(names, values, ids=[case.id for case in cases])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Phase:
        if (case := self.case_of(item)) is None:
            if _is_marked(item):
                pytest.fail(
                    "a case takes no fixture that has params. Use more cases.", pytrace=False
                )
            return (yield)
        self.executor.begin(case, self.build_of(case))
        try:
            yield
            self.executor.require_support()
        except _ENDINGS as error:
            self._conclude(item, error)
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Phase:
        if self.case_of(item) is None:
            return (yield)
        try:
            # `return a == b` would otherwise pass, whatever it returns.
            with warnings.catch_warnings(
                action="error", category=pytest.PytestReturnNotNoneWarning
            ):
                yield
        except _ENDINGS as error:
            self._conclude(item, error)
            raise
        self._conclude(item, None)

    def _conclude(self, item: pytest.Item, error: BaseException | None) -> None:
        """Records the result, and tells pytest where it is not what the error alone suggests."""
        __tracebackhide__ = True
        record = item.stash[RECORD] = self.executor.finish(error)
        if record.outcome == "unsupported":
            pytest.skip(record.message)
        if record.outcome == "xfail":
            pytest.xfail(wording.excuse(record))
        if record.outcome in FAILURES and error is None:
            pytest.fail(record.message, pytrace=False)

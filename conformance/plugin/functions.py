"""Test functions, as the decorators of `pyjm.testing` describe them."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from pyjm._testing.cases import Case, CaseSource
from pyjm._testing.device import Device

from ..specifications import name_in_reports
from .modules import file_of

Function = Callable[..., object]


@dataclass(frozen=True)
class CaseFunction:
    """A test function that runs cases."""

    function: Function
    file: Path
    source: CaseSource
    rule: str | None
    section: str | None  # of a specification, if this function defines its rule

    def __str__(self) -> str:
        return f"{self.function.__name__} in {self.file.name}"

    @cached_property
    def parameters(self) -> list[str]:
        """Those that have no default, which are the ones that pytest fills."""
        signature = inspect.signature(self.function).parameters.values()
        return [each.name for each in signature if each.default is each.empty]

    @cached_property
    def parameters_with_defaults(self) -> set[str]:
        return inspect.signature(self.function).parameters.keys() - set(self.parameters)

    @property
    def wording(self) -> str:
        """The first paragraph of its docstring, on one line."""
        return " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())

    @property
    def citation(self) -> str:
        """The rule that it defines, as a report quotes it."""
        return f"{self.section}: {self.wording}"

    def call(self, device: Device) -> None:
        """Runs `device.case` without pytest, for tools. That leaves the function no fixtures."""
        arguments = arguments_of(device.case, device)
        self.function(**{name: arguments[name] for name in self.parameters})


def arguments_of(case: Case, device: Device) -> dict[str, object]:
    """All that a test function may ask for, by the names of its parameters."""
    kernel = {"kernel": case.kernel} if case.kernel else {}
    return {**kernel, **case.arguments, "device": device}


def case_functions(module: ModuleType) -> list[CaseFunction]:
    file, found = file_of(module), []
    for name, member in vars(module).items():
        if inspect.isfunction(member) and (test := _read_marks(member, file)):
            if not name.startswith("test"):
                raise ValueError(f"pytest would not run {test}. Start its name with `test`.")
            found.append(test)
    return found


def other_tests(module: ModuleType) -> list[str]:
    """The names of the tests that pytest would run, but that are no cases."""
    functions = {each.function for each in case_functions(module)}
    names = [name for name, function in _tests_in(module).items() if function not in functions]
    classes = inspect.getmembers(module, inspect.isclass)
    return names + [name for name, _ in classes if name.startswith("Test")]


def _tests_in(module: ModuleType) -> dict[str, Function]:
    members = vars(module).items()
    return {name: it for name, it in members if name.startswith("test") and inspect.isfunction(it)}


def _read_marks(function: Function, file: Path) -> CaseFunction | None:
    marks = getattr(function, "pytestmark", [])
    rules = [mark.args for mark in marks if mark.name == "pyjm_rule"]
    sources = [mark.args[0] for mark in marks if mark.name == "pyjm_for_each"]
    if not rules and not sources:
        return None
    name, section = rules[0] if rules else (None, None)
    source = sources[0] if sources else _only_case(function, file)
    test = CaseFunction(function, file, source, name and name_in_reports(name), section)
    if len(rules) > 1 or len(sources) > 1 or any(mark.name == "parametrize" for mark in marks):
        raise ValueError(
            f"{test} may have one @rule and one @for_each, and no parametrize. Put all its cases, "
            "each with an ID of its own, in one list."
        )
    if "device" not in test.parameters:
        raise ValueError(f"{test} has no parameter `device`. Add it: a case runs on that.")
    return test


def _only_case(function: Function, file: Path) -> CaseSource:
    """A function without `for_each` is one case, named after its file and itself."""
    parts = (name.removeprefix("test_") for name in (file.stem, function.__name__))
    case = Case(".".join(re.sub(r"[^A-Za-z0-9_]", "_", part) for part in parts))
    return lambda arch, level: [case]

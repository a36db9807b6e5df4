"""pytest's entry point to pyjm's plugin.

pytest imports this in every run in an environment that has pyjm. So it only adds options and marks,
and imports pyjm, which sets up Intel's CPU driver, when it meets a conformance case or an option.
"""

import importlib
import inspect
from typing import Any

import pytest

PLUGIN_NAME = "pyjm-cases"
_MARKS = {
    "pyjm_rule": "set by pyjm.testing.rule",
    "pyjm_for_each": "set by pyjm.testing.for_each",
}
_OPTIONS = {
    "device": "a filter such as level_zero:gpu:0 (default: a matrix GPU, else the CPU)",
    "backend": "native, portable or auto (default)",
    "arch": "the profile (default: the device's own, or else pvc)",
    "level": "quick (default) or full",
    "seed": "for the cases' inputs (default 0)",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pyjm", "joint_matrix conformance cases")
    for name, meaning in _OPTIONS.items():
        group.addoption(f"--pyjm-{name}", metavar=name.upper(), help=meaning)


def pytest_configure(config: pytest.Config) -> None:
    for name, meaning in _MARKS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    if any(config.getoption(f"pyjm_{name}") is not None for name in _OPTIONS):
        _plugin(config)  # a bad option is refused before anything is collected


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> list[pytest.Item] | None:
    """A test with no case for this profile and level is left out, where pytest would skip it."""
    marks = getattr(obj, "pytestmark", ()) if inspect.isfunction(obj) else ()
    if not any(mark.name in _MARKS for mark in marks) or not collector.istestfunction(obj, name):
        return None
    try:
        return None if _plugin(collector.config).cases_of(obj) else []
    except (pytest.UsageError, ValueError) as error:
        # With no device, or no cases for its profile, each other module would say the same.
        collector.session.shouldfail = "pyjm cannot list its cases"
        raise collector.CollectError(str(error)) from None


def _plugin(config: pytest.Config) -> Any:
    """The workers of `pyjm conform` have registered their own."""
    if not config.pluginmanager.has_plugin(PLUGIN_NAME):
        import pyjm

        try:
            standalone = importlib.import_module("pyjm.conformance.plugin.standalone")
            config.pluginmanager.register(standalone.StandalonePlugin(config), PLUGIN_NAME)
        except (pyjm.DeviceError, ValueError) as error:
            raise pytest.UsageError(f"pyjm: {error}") from None
    return config.pluginmanager.get_plugin(PLUGIN_NAME)

import platform
import sys

import pytest
from hypothesis import HealthCheck, settings
from tools_needed import summary_of_skips, use_fetched_tools

import pyjm

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    use_fetched_tools()
    config.addinivalue_line("markers", "device: needs a SYCL device")
    config.addinivalue_line("markers", "slow: left out of `make test`; run by `make test-slow`")


def pytest_collection_modifyitems(items):
    # Where Intel's runtime exists, a missing device is a failure, never a skip.
    if sys.platform == "linux" and platform.machine() == "x86_64":
        return
    for item in items:
        if item.get_closest_marker("device") or "target" in item.fixturenames:
            item.add_marker(pytest.mark.skip(reason="Intel's SYCL runtime needs x86-64 Linux"))


def pytest_terminal_summary(terminalreporter):
    # From the reports, which are all that xdist's workers send back.
    if line := summary_of_skips(terminalreporter.stats.get("skipped", [])):
        terminalreporter.write_line(line, yellow=True)


@pytest.fixture(scope="session")
def target():
    return pyjm.Target("cpu", arch="pvc", backend="portable")

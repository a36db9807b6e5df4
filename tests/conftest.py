import platform
import shutil
import sys

import probe
import pytest
from hypothesis import HealthCheck, settings
from tools_needed import require_icpx, summary_of_skips, use_fetched_tools

import pyjm
from pyjm import _paths
from pyjm._simulator.driver_reports import DEVICE_NAME, take_broken_rules

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Where Intel's runtime exists, a missing device is a failure, never a skip.
HAS_RUNTIME = sys.platform == "linux" and platform.machine() == "x86_64"
NO_RUNTIME = "Intel's SYCL runtime needs x86-64 Linux"
MARKERS = [
    "device: needs a SYCL device",
    "slow: left out of `make test`; run by `make test-slow`",
    "native: also runs on the native back end, with --native",
    "not_native(reason): an exception to its module's `native`",
    "native_quick: among the native tests that CI has time for",
    "forbidden_2d(*rules): the test's own arguments make 2D messages that break these rules",
]


def pytest_addoption(parser):
    parser.addoption(
        "--native",
        action="store_true",
        help="run only the tests marked native, on the virtual PVC: "
        "pyjm simulate -- pytest --native",
    )


def pytest_configure(config):
    use_fetched_tools()
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    # Tests that name no target run on the default one.
    if config.getoption("native") and pyjm.Target().device.name != DEVICE_NAME:
        raise pytest.UsageError("--native needs the virtual PVC: pyjm simulate -- pytest --native")


def runs_natively(item):
    return item.get_closest_marker("native") and not item.get_closest_marker("not_native")


def pytest_collection_modifyitems(config, items):
    if config.getoption("native"):
        config.hook.pytest_deselected(items=[item for item in items if not runs_natively(item)])
        items[:] = filter(runs_natively, items)
    if HAS_RUNTIME:
        return
    for item in items:
        if item.get_closest_marker("device") or "target" in item.fixturenames:
            item.add_marker(pytest.mark.skip(reason=NO_RUNTIME))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Some modules need the runtime as they are imported."""
    report = yield
    if not HAS_RUNTIME and report.failed and "there is no SYCL runtime here" in report.longreprtext:
        report.outcome, report.longrepr = "skipped", (str(collector.path), 0, NO_RUNTIME)
    return report


def pytest_terminal_summary(terminalreporter):
    # From the reports, which are all that xdist's workers send back.
    if line := summary_of_skips(terminalreporter.stats.get("skipped", [])):
        terminalreporter.write_line(line, yellow=True)


@pytest.fixture(scope="session")
def target(pytestconfig):
    if pytestconfig.getoption("native"):
        return pyjm.Target(arch="pvc", backend="native")
    return pyjm.Target("cpu", arch="pvc", backend="portable")


@pytest.fixture(scope="session")
def icpx():
    return require_icpx()


def use_home(folder, monkeypatch):
    monkeypatch.setenv("PYJM_SYCL_SRC", str(folder / "C++ sources"))
    monkeypatch.setenv("PYJM_CACHE_DIR", str(folder / "cache"))


@pytest.fixture(scope="session")
def warm_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    shutil.copytree(_paths.sycl_src(), folder / "C++ sources")
    (folder / "C++ sources/kernels/answer.hpp").write_text(probe.HEADER)
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_home(folder, monkeypatch)
        assert probe.run() == probe.RIGHT
    return folder


@pytest.fixture
def home(warm_home, tmp_path, monkeypatch):
    """Headers and a cache of the test's own. The cache holds the probe kernel."""
    from pyjm._devices import loading

    shutil.copytree(warm_home, tmp_path / "home")
    use_home(tmp_path / "home", monkeypatch)
    loading.forget_kernels()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def only_legal_2d_messages(request):
    """A forbidden message is simulated with ideal results, so no comparison would show it."""
    yield
    if request.config.getoption("native"):
        expected = request.node.get_closest_marker("forbidden_2d")
        assert set(take_broken_rules()) == set(expected.args if expected else ())

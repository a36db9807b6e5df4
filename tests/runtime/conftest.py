import shutil

import probe
import pytest

from pyjm import _paths


def use(folder, monkeypatch):
    monkeypatch.setenv("PYJM_SYCL_SRC", str(folder / "C++ sources"))
    monkeypatch.setenv("PYJM_CACHE_DIR", str(folder / "cache"))


@pytest.fixture(scope="session")
def warm_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    shutil.copytree(_paths.sycl_src(), folder / "C++ sources")
    (folder / "C++ sources/kernels/answer.hpp").write_text(probe.HEADER)
    with pytest.MonkeyPatch.context() as monkeypatch:
        use(folder, monkeypatch)
        assert probe.run() == probe.RIGHT
    return folder


@pytest.fixture
def home(warm_home, tmp_path, monkeypatch):
    """Headers and a cache of the test's own. The cache holds the probe kernel."""
    from pyjm._devices import loading

    shutil.copytree(warm_home, tmp_path / "home")
    use(tmp_path / "home", monkeypatch)
    loading.forget_kernels()
    return tmp_path / "home"

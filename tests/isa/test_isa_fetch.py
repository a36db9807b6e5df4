"""pyjm fetch. `make tools` runs the download itself."""

import pytest

from pyjm._cli.main import main
from pyjm._compiler.isa import fetch, ocloc


@pytest.fixture
def no_apt(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def test_without_debian_it_names_intels_packages_and_writes_nothing(no_apt, tmp_path, capsys):
    assert main(["fetch", str(tmp_path / "tools")]) == 1
    assert "install intel-ocloc and libze-dev" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_the_users_own_is_not_replaced(no_apt, tmp_path, capsys):
    (tmp_path / "root").mkdir()
    assert main(["fetch", str(tmp_path)]) == 2
    assert "is not pyjm's" in capsys.readouterr().err


def test_the_fetched_ocloc_comes_after_the_variable_and_before_path(monkeypatch, tmp_path):
    monkeypatch.setattr(fetch, "default_folder", lambda: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "system"))
    monkeypatch.setenv("PYJM_OCLOC", str(tmp_path / "named/ocloc"))
    for folder in ("named", "bin", "system"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "ocloc").touch(0o755)
    assert ocloc.find_ocloc() == str(tmp_path / "named/ocloc")
    monkeypatch.delenv("PYJM_OCLOC")
    assert ocloc.find_ocloc() == str(tmp_path / "bin/ocloc")

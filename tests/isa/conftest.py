import pytest
from tools_needed import require_compiler


@pytest.fixture
def needs_compiler():
    return require_compiler


@pytest.fixture
def fake_ocloc(tmp_path, monkeypatch):
    """Installs a shell script as ocloc."""

    def install(version="26.1.1", ids="exit 0", compile="exit 0"):
        path = tmp_path / "ocloc"
        path.write_text(
            f'#!/bin/sh\ncase "$1" in\n--version) echo "{version}";;\nids) {ids};;\n'
            f"compile) {compile};;\nesac\n"
        )
        path.chmod(0o755)
        monkeypatch.setenv("PYJM_OCLOC", str(path))

    return install

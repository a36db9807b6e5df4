import warnings

import pytest

from pyjm import DeviceError
from pyjm._isa.build import compiler_version
from pyjm._restrictions.gaps import gaps_of


@pytest.fixture
def needs_compiler(request):
    """Skips without the compiler. Under another than the surveyed one, a failure is expected."""

    def require(arch):
        try:
            version = compiler_version(arch)
        except DeviceError as error:
            warnings.warn(f"NO MACHINE CODE WAS CHECKED FOR {arch}: {error}", stacklevel=1)
            pytest.skip(str(error))
        if version not in {gap.compiler for gap in gaps_of(arch)}:
            reason = f"{version} IS NOT THE SURVEYED COMPILER: run tools/check_gaps.py {arch}"
            warnings.warn(reason, stacklevel=1)
            request.applymarker(pytest.mark.xfail(reason=reason, strict=False))

    return require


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

"""Python started in a checkout that was not installed as editable.

The installations here are copies of the running one. test_install_routes.py makes real ones.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lazy_loader
import pytest

import pyjm
from pyjm import _cxx_rules


@pytest.fixture
def checkout(tmp_path):
    litter = shutil.ignore_patterns("__pycache__", "*.so")
    shutil.copytree(Path(pyjm.__file__).parent, tmp_path / "a checkout/pyjm", ignore=litter)
    return tmp_path / "a checkout"


@pytest.fixture
def installed(checkout, tmp_path):
    package = shutil.copytree(checkout / "pyjm", tmp_path / "site-packages/pyjm")
    shutil.copy(_cxx_rules.__file__, package)
    shutil.copytree(Path(lazy_loader.__file__).parent, package.with_name("lazy_loader"))
    return package


def python_in(checkout, *arguments):
    """With -S, it sees nothing of the environment that runs the tests."""
    return subprocess.run(
        [sys.executable, "-S", *arguments],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout.with_name("site-packages"))},
        capture_output=True,
        text=True,
    )


def test_the_installed_modules_run_and_not_the_checkouts(checkout, installed):
    for name in ("__init__.pyi", "__main__.py", "_paths.py", "_rules/__init__.py"):
        (checkout / "pyjm" / name).write_text("an unfinished edit")
    code = "import pyjm; print(pyjm.__file__, pyjm.padded_stride('bf16', 1030))"
    assert python_in(checkout, "-c", code).stdout == f"{installed / '__init__.py'} 1056\n"
    command = python_in(checkout, "-m", "pyjm", "check", "--dtype", "bf16", "--stride", "1030")
    assert "Next legal stride: 1032" in command.stdout


def test_an_installation_of_another_version_is_named(checkout, installed):
    (installed / "__init__.py").write_text('__version__ = "0.0.1"\n')
    refusal = python_in(checkout, "-c", "import pyjm").stderr.splitlines()[-1]
    assert f"another version of pyjm than the one in {installed}. Run `pip install .`" in refusal


def test_with_no_installation_it_says_how_to_build(checkout):
    refusal = python_in(checkout, "-c", "import pyjm").stderr.splitlines()[-1]
    assert refusal.endswith("which is not built. Run `pip install .` there.")

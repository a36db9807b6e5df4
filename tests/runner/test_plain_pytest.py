"""`pytest --pyargs pyjm.conformance`, with the options that people use to chase a failure."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.device

SUITE = ("--pyargs", "pyjm.conformance")
ON_THE_CPU = ("--pyjm-device", "cpu", "--pyjm-arch", "pvc", "--pyjm-backend", "portable")
# As a plugin, this breaks the verdict on one stride, so that two cases fail without any build.
SABOTAGE = """
import pyjm
real = pyjm.check
pyjm.check = lambda dtype, stride, **how: real(dtype, stride + (dtype == "tf32"), **how)
"""


def pytest_in(folder, *arguments, typed=""):
    variables = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    command = [sys.executable, "-m", "pytest", *map(str, arguments)]
    run = subprocess.run(
        command, cwd=folder, env=variables, input=typed, capture_output=True, text=True
    )
    return run.returncode, run.stdout + run.stderr


@pytest.mark.parametrize(("arch", "level"), [("pvc", "quick"), ("dg2", "full")])
def test_pytest_collects_the_cases_of_pyjm_conform_in_their_order(tmp_path, arch, level):
    from pyjm.conformance.plugin.catalogue import suite

    flags = ["--pyjm-arch", arch, "--pyjm-level", level, "--pyjm-backend", "portable"]
    status, printed = pytest_in(tmp_path, *SUITE, *flags, "--collect-only", "-q")
    assert status == 0, printed
    ids = re.findall(r"^\S*test_\w+\.py::test_\w+\[(.*)\]$", printed, re.MULTILINE)
    assert ids == [case.id for case in suite(arch, level).cases]


def test_kernels_run_in_xdist_workers_and_unsupported_is_a_skip(tmp_path):
    keyword = "tf32.round or combinations.device"
    status, printed = pytest_in(tmp_path, *SUITE, *ON_THE_CPU, "-n", 2, "-k", keyword, "-rs")
    assert status == 0, printed
    assert "7 passed, 1 skipped" in printed
    assert "the device is no pvc" in printed


def test_x_pdb_and_lf_chase_a_failure(tmp_path):
    (tmp_path / "sabotage.py").write_text(SABOTAGE)
    flags = [*SUITE, *ON_THE_CPU, "-k", "restrictions.python"]
    status, printed = pytest_in(
        tmp_path, *flags, "-p", "sabotage", "-x", "--pdb", typed="p tile.element.name\ncontinue\n"
    )
    assert status == 1, printed
    assert "(Pdb) 'tf32'" in printed
    assert re.search(r"\b1 failed, \d+ passed", printed)
    status, printed = pytest_in(tmp_path, *flags, "--lf")
    assert status == 0, printed
    assert " 1 passed" in printed


def test_excuses_are_xfails_and_a_case_must_launch_its_kernel(tmp_path):
    toy = Path(__file__).with_name("toy_cases.py")
    keyword = "fault.mismatch or fault.diagnosed or fault.ambiguous or lazy or real.broken"
    flags = ["--noconftest", "-c", os.devnull, "-p", "no:cacheprovider", "-k", keyword, "-rx"]
    status, printed = pytest_in(tmp_path, toy, *ON_THE_CPU, *flags)
    assert status == 1, printed
    assert re.search(r"3 failed, \d+ deselected, 2 xfailed", printed), printed
    for words in ("..X.", "without launching its kernel", "undeclared_name", "drops the init"):
        assert words in printed


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--pyjm-level=ful", "Did you mean 'full'"),
        ("--pyjm-arch=pcv", "unknown architecture"),
        ("--pyjm-arch=sm_80", "no cases for sm_80"),
        ("--pyjm-device=gpo", "no device matches"),
        ("--pyjm-seed=-1", "not a whole number"),
    ],
)
def test_a_bad_option_is_one_message(tmp_path, option, complaint):
    status, printed = pytest_in(tmp_path, *SUITE, option, "-rN")
    assert status != 0, printed
    assert printed.count(complaint) == 1
    assert "Traceback" not in printed


def test_duplicate_ids_are_refused_and_not_renamed(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from pyjm.testing import *\n@for_each([Case('a'), Case('a')])\ndef test_a(device): pass\n"
    )
    status, printed = pytest_in(tmp_path, *ON_THE_CPU)
    assert status != 0
    assert "two cases have the ID a" in printed
    assert "INTERNALERROR" not in printed


def test_another_projects_tests_neither_import_pyjm_nor_lose_their_fixture(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys, pytest\n"
        "@pytest.fixture\n"
        "def device(): return 'cuda'\n"
        "def test_it(device): assert device == 'cuda' and 'pyjm' not in sys.modules\n"
    )
    status, printed = pytest_in(tmp_path)
    assert status == 0, printed

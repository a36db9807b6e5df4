"""A user's own file of cases, under `pyjm conform`."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.device

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "examples/own_case.py").read_text()
IMPORTS = "import pytest\nfrom pyjm.testing import *\n"


def conform(folder, *arguments):
    command = [sys.executable, "-m", "pyjm", "conform", *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return run.returncode, run.stdout + run.stderr


def results(folder, *files):
    status, printed = conform(folder, *files, "--device", "cpu", "-n", "1", "--json", "run.json")
    report = json.loads((folder / "run.json").read_text())
    assert report["finished"], printed
    return status, printed, report, {case["id"]: case for case in report["cases"]}


def test_the_manual_shows_the_example():
    assert EXAMPLE in (ROOT / "docs/writing-cases.md").read_text()


def test_the_example_passes_and_its_failure_has_a_map_and_a_command(tmp_path):
    (tmp_path / "my bugs").mkdir()
    (tmp_path / "my bugs/right.py").write_text(EXAMPLE, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "wrong.py").write_text(EXAMPLE.replace("2:9", "2:10").replace("mine.", "wrong."))
    status, _, report, cases = results(tmp_path, "my bugs/right.py", "wrong.py")
    assert (status, report["counts"]) == (1, {"pass": 2, "fail": 2})
    assert report["rules"]["store-offset"].startswith("sycl_ext_oneapi_matrix")
    failure = cases["wrong.stride_32"]
    assert failure["cell_map"][9] == "." * 4 + "X" * 16 + "." * 12
    status, printed = conform(tmp_path, *shlex.split(failure["reproduce"])[2:])
    assert (status, "FAILED: 1 fail" in printed) == (1, True), printed


def test_resume_refuses_results_from_before_an_edit(tmp_path):
    case = IMPORTS + "@rule('load')\ndef test_a(device): assert 1 == 1\n"
    (tmp_path / "mine.py").write_text(case)
    assert results(tmp_path, "mine.py")[0] == 0
    (tmp_path / "mine.py").write_text(case.replace("1 == 1", "1 == 22"))
    status, printed = conform(
        tmp_path, "mine.py", "--device", "cpu", "--json", "run.json", "--resume"
    )
    assert status == 2
    assert "differ in version of your cases" in printed


def test_pytests_habits_get_their_nearest_outcome(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        IMPORTS
        + """
@pytest.fixture
def broken(): raise OSError("no set-up")
@pytest.fixture
def untidy():
    yield
    raise OSError("no clean-up")
@rule("my-rule", "my section")
def test_fixture(device, tmp_path):
    '''My wording.

    Not this.'''
    assert tmp_path.is_dir()
@rule("row-alignment")
def test_assert(device): assert 1 + 1 == 3
@rule("my-rule")
@pytest.mark.skip(reason="not today")
def test_skip(device): pass
@rule("my-rule")
def test_setup(device, broken): pass
@rule("my-rule")
def test_teardown(device, untidy): pass
@rule("my-rule")
def test_misspelt(device, strid): pass
@rule("my-rule")
def test_returns(device): return 1 == 2
def test_ordinary(): assert False
"""
    )
    _, printed, report, cases = results(tmp_path, "test_mine.py")
    assert {name: case["outcome"] for name, case in cases.items()} == {
        "mine.fixture": "pass",
        "mine.skip": "unsupported",
        **{
            f"mine.{name}": "fail"
            for name in ("returns", "assert", "setup", "teardown", "misspelt")
        },
    }
    assert report["rules"]["my-rule"] == "my section: My wording."
    assert cases["mine.assert"]["rule"] == "row-index"
    assert "assert 1 + 1 == 3" in cases["mine.assert"]["message"]
    assert "'strid'" in cases["mine.misspelt"]["message"]
    assert "is a case: test_ordinary." in printed


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (line 3)"),
        ("def test_a(:", "SyntaxError"),
        ("@rule('lod')\ndef test_a(device): pass", "Did you mean 'load'?"),
        ("@rule('load', 'here')\ndef test_a(device): pass", "a second time"),
        ("@rule('load')\ndef test_a(): pass", "no parameter `device`"),
        ("@for_each([Case('a'), Case('A')])\ndef test_a(device): pass", "two cases have the ID"),
        ("@for_each([Case('a b')])\ndef test_a(device): pass", "is no case ID"),
        ("@for_each([Case('a', {'x': 2})])\ndef test_a(device, x=1): pass", "Remove the default"),
        ("@rule('load')\ndef check_a(device): pass", "Start its name with `test`"),
        ("@for_each(lambda: [])\ndef test_a(device): pass", "cannot be listed"),
        ("@for_each(lambda a, b: [1])\ndef test_a(device): pass", "not a Case"),
        ("@rule('mad')\n@for_each([Case('a', rule='load')])\ndef test_a(device): pass", "0 tests"),
        (
            "@for_each([Case('a', {'x': 1}), Case('b')])\ndef test_a(device, x): pass",
            "the case b has no 'x'",
        ),
        (
            "@rule('mad')\n@pytest.mark.parametrize('x', [1])\ndef test_a(device, x): pass",
            "no parametrize",
        ),
        (
            "@for_each([Case(n, kernel=KernelSource('k', '', n)) for n in 'ab'])\n"
            "def test_a(device): pass",
            "two different kernels",
        ),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(
    text, complaint, tmp_path, monkeypatch, capsys
):
    from pyjm._cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "bad_cases", raising=False)
    Path("bad_cases.py").write_text(IMPORTS + text)
    assert main(["conform", "bad_cases.py", "--device", "cpu", "--json", "run.json"]) == 2
    sys.modules.pop("bad_cases", None)
    assert complaint in capsys.readouterr().err
    assert not Path("run.json").exists()


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("load", "is no file"), ("a.b.py", "one dot"), ("json.py", "another module")],
)
def test_a_bad_name_is_refused(name, complaint, tmp_path, monkeypatch, capsys):
    from pyjm._cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for each in ("a.b.py", "json.py"):
        Path(each).write_text(EXAMPLE)
    assert main(["conform", name, "--list", "--arch", "pvc"]) == 2
    assert complaint in capsys.readouterr().err

"""A missing compiler skips a test aloud, or fails it. It never passes unnoticed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NEEDY_TESTS = """
import pytest
from tools_needed import require_compiler, require_icpx

@pytest.mark.parametrize("arch", ["pvc", "bmg", "spr"])
def test_machine_code(arch):
    require_compiler(arch)

def test_program():
    require_icpx()

def test_other():
    pytest.skip("for another reason")
"""


@pytest.fixture
def run_without_tools(tmp_path):
    for name in ("conftest.py", "probe.py", "tools_needed.py"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    (tmp_path / "test_needy.py").write_text(NEEDY_TESTS)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYJM_", "PYTEST_"))}

    def run(*flags, **variables):
        command = [sys.executable, "-m", "pytest", "-q", "--assert=plain", *flags]
        variables = inherited | {"PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)} | variables
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return done.stdout.splitlines()

    return run


def test_one_line_counts_the_skips_of_xdists_workers_by_tool(run_without_tools):
    *_, summary, totals = run_without_tools("-n", "1")
    assert totals.startswith("5 skipped in")
    for part in ("2 for ocloc (`make test` fetches it", "1 for icpx (", "1 for opencl-aot ("):
        assert part in summary


@pytest.mark.parametrize(
    ("variables", "totals"),
    [
        ({"PYJM_REQUIRE_TOOLS": "1"}, "4 failed, 1 skipped in"),
        ({"PYJM_OCLOC": "/no/such/ocloc"}, "2 failed, 3 skipped in"),
    ],
)
def test_a_tool_that_was_promised_is_not_done_without(run_without_tools, variables, totals):
    assert run_without_tools(**variables)[-1].startswith(totals)

"""The command in a shell: typos, closed streams and bad file names."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPORT = Path(__file__).parents[1] / "runner/fixtures/report-v1.json"


def shell(command, folder, **streams):
    script = f'pyjm() {{ "{sys.executable}" -m pyjm "$@"; }}; {command}'
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    variables = os.environ | {"REPORT": str(REPORT)}
    return subprocess.run(["bash", "-c", script], cwd=folder, env=variables, text=True, **streams)


@pytest.mark.parametrize(
    ("command", "status", "text"),
    [
        ("pyjm confrom", 2, "Did you mean 'conform'?"),
        ("pyjm check --dtype bf16 --stride 32 --stirct", 2, "Did you mean '--strict'?"),
        ("pyjm check --dtype bf16 --strid=32", 2, "Did you mean '--stride'?"),
        ("touch x.cpp; pyjm run x.cpp --stirct", 2, "Did you mean '--strict'?"),
        ("pyjm run x.cpp --help", 0, "usage: pyjm run"),
        ("pyjm check --dtype bf16 --stride 32 >&-", 0, ""),
        ('pyjm compare . "$REPORT"', 2, "cannot read .: Is a directory. It should be a report."),
        ('ln -s loop loop; pyjm merge loop "$REPORT"', 2, "loop of symbolic links"),
        ("PYJM_SYCL_SRC=nowhere pyjm cflags", 1, "PYJM_SYCL_SRC is 'nowhere'"),
    ],
)
def test_status_and_words(command, status, text, tmp_path):
    result = shell(command, tmp_path)
    assert "Traceback" not in result.stderr
    assert result.returncode == status
    assert text in result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    ['compare "$REPORT" "$REPORT"', "devices --arch pvc", "check --dtype bf16 --stride 32"],
)
def test_a_closed_pipe_is_no_verdict(command, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = shell(f"pyjm {command}", tmp_path, stdout=pipe)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.device
def test_a_report_on_standard_output_is_alone_there(tmp_path):
    result = shell("pyjm conform --device cpu -k combinations.python --json /dev/stdout", tmp_path)
    assert json.loads(result.stdout)["counts"] == {"pass": 1}
    assert "PASSED" in result.stderr

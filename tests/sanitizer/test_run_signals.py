"""A signal while `pyjm run` builds. test_run_rules.py sends them while the program runs."""

import os
import select
import signal
import subprocess
import sys

import pytest

# Like icpx, it has a temporary file, and a child that does the work and inherits standard output.
COMPILER = """#!/bin/sh
touch "$TMPDIR/device-code.bc"
sleep 60 &
echo started
wait
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_build_leaves_no_file_and_no_process(number, tmp_path):
    (compiler := tmp_path / "icpx").write_text(COMPILER)
    compiler.chmod(0o755)
    (temporary := tmp_path / "temporary").mkdir()
    variables = os.environ | {"PYJM_CXX": str(compiler), "TMPDIR": str(temporary)}
    with subprocess.Popen(
        [sys.executable, "-m", "pyjm", "run", __file__],
        env=variables,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # also under nohup
    ) as pyjm:
        assert pyjm.stdout.readline() == b"started\n"
        assert list(temporary.rglob("device-code.bc"))
        pyjm.send_signal(number)
        assert pyjm.wait(30) == 128 + number
        has_no_writer, _, _ = select.select([pyjm.stdout], [], [], 10)
        assert has_no_writer
    assert not list(temporary.iterdir())

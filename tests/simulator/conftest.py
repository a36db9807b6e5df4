import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from tools_needed import require_compiler

from pyjm._compiler.isa.ocloc import find_ocloc

PRELUDE = "import numpy as np, pyjm\n"


class Simulate:
    """Runs commands under `pyjm simulate`, in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *command, flags=(), **how):
        words = [sys.executable, "-m", "pyjm", "simulate", *flags, "--", *map(str, command)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, cwd=self.folder, text=True, **pipes | how)

    def __call__(self, *command, status=0, **how):
        """What went to standard output, and to standard error."""
        with self.start(*command, **how) as process:
            try:
                out, err = process.communicate(timeout=900)
            finally:
                process.kill()
        assert process.returncode == status, out + err
        return out, err

    def script(self, code):
        return sys.executable, "-u", "-c", PRELUDE + textwrap.dedent(code)

    def python(self, code, **how):
        return self(*self.script(code), **how)

    def after_each_ocloc(self, command):
        """An environment whose ocloc also runs this shell command, with the same arguments."""
        real, spy = Path(find_ocloc()), self.folder / "tools/bin/ocloc"
        spy.parent.mkdir(parents=True)
        (spy.parents[1] / "root").symlink_to(real.parents[1] / "root")  # Level Zero's headers
        spy.write_text(f'#!/bin/sh\n"{real}" "$@" || exit\n{command}\n')
        spy.chmod(0o755)
        return os.environ | {"PYJM_OCLOC": str(spy)}


@pytest.fixture
def simulate(tmp_path):
    require_compiler("pvc")
    return Simulate(tmp_path)

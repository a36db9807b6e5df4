"""One tiny kernel, and new processes that run it. It imports no runtime until it is run."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

HEADER = "constexpr int answer = 41;\n"
KERNEL = """
PYJM_KERNEL(1) probe(volatile int *cells) {
  if (pyjm::kernels::this_item().get_global_id(0) != 0) return;
  cells[0] = answer;
  cells[1] = pyjm::kernels::this_sub_group().get_max_local_range()[0];
  while (cells[2]) {} // until the host lets go
}
"""
RIGHT = [41, 32]  # 32 is no device's default


def source(comment=""):
    from pyjm._devices.backends import PORTABLE

    settings = {"arch": "pvc", "sub_group_size": 32}
    return PORTABLE.source(KERNEL + comment, includes=["answer.hpp"], **settings)


def run(cells=None):
    """What the kernel saw: the header's number, and its sub-group size."""
    import numpy as np

    from pyjm._devices.discovery import queue_for
    from pyjm._devices.loading import load_kernel

    cells = np.zeros(3, np.int32) if cells is None else cells
    queue = queue_for("cpu")
    load_kernel(source(), "probe", queue).launch(queue, [32], [32], [cells.ctypes.data])
    return cells[:2].tolist()


def start(code, variables=(), through=(), **how):
    """A new Python, with none of the variables that importing pyjm has set in this one."""
    inherited = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    return subprocess.Popen(
        [*through, sys.executable, "-u", "-c", "import probe\n" + textwrap.dedent(code)],
        env=inherited | {"PYTHONPATH": str(Path(__file__).parent)} | dict(variables),
        text=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | how,
    )


def finish(process, status=0):
    with process:
        try:
            output = process.communicate(timeout=300)[0]
        finally:
            process.kill()
    assert process.returncode == status, output
    return output.strip()


def python(code, variables=(), status=0, **how):
    return finish(start(code, variables, **how), status)

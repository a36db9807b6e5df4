"""Intel's real GPU driver in its null mode, on a host that claims AMX, as a PVC's host would.

Kernels and copies do nothing there, so these tests judge discovery, builds and launch calls only.
"""

import subprocess
import textwrap

import null_pvc
import pytest
from tools_needed import require_tool

from pyjm import DeviceError

AMX_HOST = {"CL_CONFIG_CPU_TARGET_ARCH": "sapphirerapids"}


class NullDriver:
    def __init__(self, variables, folder):
        self.variables, self.folder = variables, folder

    def run(self, *command, status=0, **variables):
        """Everything that the command printed."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        assert done.returncode == status, done.stdout[-6000:]
        return done.stdout.strip()

    def python(self, code, **how):
        prelude = "import numpy as np, pyjm\nfrom ml_dtypes import bfloat16\n"
        return self.run("python", "-c", prelude + textwrap.dedent(code), **how)


@pytest.fixture(scope="session")
def null_cache(tmp_path_factory):
    """It starts empty, so that nothing compiled on a plain host can hide a failure."""
    return tmp_path_factory.mktemp("null-cache")


@pytest.fixture
def null_driver(null_cache, tmp_path):
    try:
        variables = null_pvc.environment()
    except DeviceError as error:
        require_tool("Intel's GPU driver", error)
    caches = {"PYJM_CACHE_DIR": str(null_cache), "NEO_CACHE_PERSISTENT": "0"}
    return NullDriver(variables | AMX_HOST | caches, tmp_path)


@pytest.fixture(params=["level_zero:gpu:1", "opencl:gpu:1"])
def second_tile(request):
    """The first is what a call gets by mistake."""
    return request.param

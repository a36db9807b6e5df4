import os
import shutil

import pytest


@pytest.fixture(scope="session")
def icpx():
    """Once PYJM_CXX is set, a compiler that does not work is a failure, never a skip."""
    compiler = os.environ.get("PYJM_CXX") or shutil.which("icpx")
    if not compiler:
        pytest.skip("needs DPC++: set PYJM_CXX")
    return compiler

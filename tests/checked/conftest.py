import pytest
from tools_needed import require_icpx


@pytest.fixture(scope="session")
def icpx():
    return require_icpx()

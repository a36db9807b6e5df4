"""dpnp, and oneMKL under it, give the same results on the virtual PVC as on the CPU device."""

import numpy as np
import pytest
from dpnp_calls import CALLS, agree, compare_calls
from tools_needed import require_compiler


@pytest.mark.device
@pytest.mark.parametrize(
    "group", [pytest.param(it, marks=() if it == "quick" else pytest.mark.slow) for it in CALLS]
)
def test_dpnp_agrees_with_the_cpu(group):
    require_compiler("pvc")
    assert compare_calls(group).problems == []


def test_results_that_differ_a_little_do_not_agree():
    values = np.linspace(1, 2, 9, dtype="f4")
    assert agree(values, np.nextafter(values, np.float32(3)))
    assert not agree(values, values + np.float32(1e-4))
    assert not agree(values, values * np.float32(np.nan))
    assert not agree(values, values.astype("f8"))
    assert not agree(np.arange(9) + 10**9, np.arange(9) + 10**9 + 1)

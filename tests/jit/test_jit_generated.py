"""Random kernels give the same results compiled and interpreted, also on the virtual PVC."""

import numpy as np
import pytest
from generated_kernels import source_of
from helpers import small_integers
from modes import assert_modes_agree, module_of

pytestmark = pytest.mark.device

PROGRAMS = 5


def arguments():
    outputs = np.zeros((PROGRAMS, 3), np.int64), np.zeros((PROGRAMS, 4, 8, 16), np.int32)
    return small_integers((16, 32), "int32"), small_integers((32, 128), "int8"), *outputs


@pytest.mark.native
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
)
def test_both_modes_agree(seed, tmp_path, target):
    kernel = module_of(source_of(seed), tmp_path).kernel
    *_, tiles = assert_modes_agree(kernel, PROGRAMS, *arguments(), target=target)
    assert tiles.any()


def test_the_compiler_takes_every_generated_kernel(tmp_path, target):
    """Translating is quick, so this tries many more than can be built."""
    for seed in range(100, 140):
        kernel = module_of(source_of(seed), tmp_path, f"kernel_{seed}").kernel
        source = kernel.specialize(*arguments(), target=target).source
        assert source.count("{") == source.count("}") > 1

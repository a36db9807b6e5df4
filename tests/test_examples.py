"""Each example compares its own result with a reference, and fails if they differ."""

import runpy
from pathlib import Path

import pytest
from helpers import quick

from pyjm._cli.main import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.device
@pytest.mark.native
@pytest.mark.parametrize(
    ("name", "words"),
    [
        quick("fused_kernel.py", "largest difference from NumPy"),
        ("ragged_attention.py", "torch.bfloat16 tensor of shape (4, 63, 64)"),
        ("stride_bug.py", "[stride-multiple] <gram>:12: joint_matrix_load"),
    ],
)
def test_python_example(name, words, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert words in capsys.readouterr().out


@pytest.mark.device
@pytest.mark.native
@pytest.mark.slow  # tests/jit runs it with smaller heads
def test_flash_attention(capsys):
    runpy.run_path(str(EXAMPLES / "flash_attention.py"), run_name="__main__")
    assert "(2, 106, 64): largest difference" in capsys.readouterr().out


def test_offset_gemm(icpx, capfd):
    assert main(["run", "--strict", str(EXAMPLES / "offset_gemm.cpp")]) == 0
    printed = capfd.readouterr()
    assert printed.out == "0 of 6144 elements are wrong\n"
    assert f"{8 * 6 * (2 + 3 * 8)} matrix operations" in printed.err

"""examples/flash_attention.py, with smaller heads, which take less time to build."""

import re
from pathlib import Path

import pytest
import torch
from modes import module_of

pytestmark = pytest.mark.device

DEPTH = 32


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    text = (Path(__file__).parents[2] / "examples/flash_attention.py").read_text()
    module = module_of(
        text.replace("DEPTH = 64", f"DEPTH = {DEPTH}"), tmp_path_factory.mktemp("example")
    )
    assert module.DEPTH == DEPTH
    return module


@pytest.mark.native
def test_it_matches_pytorch(example, capsys):
    example.main()
    assert f"(2, 106, {DEPTH}): largest difference" in capsys.readouterr().out


def peak_resident_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def test_memory_does_not_grow_with_the_square_of_the_length(example):
    """The CPU device's memory is the process's own, so the peak includes it."""

    def added_bytes(length):
        q = torch.ones(1, length, DEPTH, dtype=torch.bfloat16)
        by_distance = torch.zeros(2 * length).as_strided((1, length, length), (0, 1, 1))
        everything = torch.ones(1, dtype=torch.bool).expand(1, length, length)
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = peak_resident_bytes()
        out = example.ragged_attention(q, q, q, by_distance, everything, [0, length])
        added = peak_resident_bytes() - before
        assert (out == 1).all()
        return added

    added_bytes(16)  # compiles
    assert added_bytes(2048) < 2048**2  # less than one byte for each score

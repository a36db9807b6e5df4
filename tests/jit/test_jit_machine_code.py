"""Python costs nothing in PVC's machine code."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from helpers import BF16
from tools_needed import require_compiler

pytestmark = pytest.mark.device

GEMM = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/blocked_gemm.py"))


def test_a_blocked_gemm_is_as_lean_as_its_cxx(target):
    require_compiler("pvc")
    a, c = np.zeros((64, 64), BF16), np.zeros((64, 64), np.float32)
    ours = GEMM["in_python"].specialize(a, a, c, target=target).isa("pvc")
    theirs = GEMM["in_cxx"]().isa("pvc")
    assert (ours.spill_bytes, ours.private_bytes, ours.total.other_loads) == (0, 0, 0)
    assert ours.main_loop == theirs.main_loop
    assert (ours.main_loop.mads, ours.main_loop.block_loads) == (8, 6)
    length = GEMM["main_loop_length"]
    assert 14 < length(ours.listing) <= 1.1 * length(theirs.listing)


def test_its_source_copies_no_tile(target):
    a, c = np.zeros((64, 64), BF16), np.zeros((64, 64), np.float32)
    source = GEMM["in_python"].specialize(a, a, c, target=target).source
    assert source.count(" tile<") == 8 + 6

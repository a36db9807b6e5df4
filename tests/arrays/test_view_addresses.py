"""A host view is judged by its place in the memory that owns it, whatever lies between them."""

import numpy as np
import pytest
import torch
from helpers import BF16
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import pyjm


def numpy_slice(start):
    return np.zeros((8, 64), np.float16)[:, start:]


def torch_slice(start):
    return torch.zeros(8, 64, dtype=torch.float16)[:, start:]


def in_buffer(start):
    return np.frombuffer(bytearray(2048), np.float16, 512, 2 * start).reshape(8, 64)


VIEWS = {
    "window": lambda start: sliding_window_view(numpy_slice(start), (8, 32))[0, 0],
    "as_strided": lambda start: as_strided(as_strided(numpy_slice(start)), (8, 32)),
    "memoryview": lambda start: np.asarray(memoryview(numpy_slice(start))),
    "buffer": in_buffer,
    "tensor": torch_slice,
    "tensor.numpy": lambda start: torch_slice(start).numpy(),
}


def findings(array):
    verdict = pyjm.check_array(array, checked=True)
    return [found.rule for found in (*verdict.errors, *verdict.warnings) if "base" in found.rule]


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_has_the_verdict_of_the_plain_slice(view):
    for start in (0, 1, 2, 16, 32):
        held = [VIEWS[view](start) for _ in range(8)]  # so that malloc gives each another address
        assert [findings(each) for each in held] == [findings(numpy_slice(start))] * 8


@pytest.mark.parametrize("hide", [torch.from_numpy, np.from_dlpack])
def test_a_view_that_hides_its_owner_is_still_seen_to_be_off_a_word(hide):
    assert "base-alignment" in findings(hide(numpy_slice(1)))
    assert "base-alignment" not in findings(hide(numpy_slice(2)))


def test_loads_and_stores_agree(target):
    x = np.arange(256).astype(BF16).reshape(8, 32)[:, 1:]
    windows = sliding_window_view(x, (8, 16))
    with pytest.raises(pyjm.RestrictionError, match="base-alignment"):
        pyjm.joint_matrix_load(windows[0, 0], "a", (8, 16), target=target)
    tile = pyjm.joint_matrix_load(windows[0, 1], "a", (8, 16), target=target)
    assert (tile == x[:, 1:17]).all()
    with pytest.raises(pyjm.RestrictionError, match="base-alignment"):
        pyjm.joint_matrix_store(tile, torch.zeros(8, 32).bfloat16()[:, 1:], target=target)

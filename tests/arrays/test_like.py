"""`like=` gives a result in the caller's library and on the caller's device."""

import numpy as np
import pytest
import torch
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

pytest.importorskip("dpctl")

import dpctl
import dpnp

import pyjm
from pyjm._arrays import output
from pyjm._arrays.interop import as_view

pytestmark = [pytest.mark.device, pytest.mark.native]

A, B = small_integers((20, 30), np.float16), small_integers((30, 40), np.float16, seed=1)
COUNTS = np.arange(12, dtype=np.int32).reshape(3, 4)
PRODUCT = exact_product(A, B).astype(np.float32)
# Each takes a function that places its inputs, and keywords.
CALLS = {
    "matmul": (lambda put, **how: pyjm.matmul(put(A), put(B), **how), PRODUCT),
    "ragged_matmul": (lambda put, **how: pyjm.ragged_matmul(put(A), B, [0, 3, 20], **how), PRODUCT),
    "scan": (lambda put, **how: pyjm.scan(put(COUNTS), **how), COUNTS.cumsum(-1, np.int32)),
    "unpack": (lambda put, **how: pyjm.unpack(pyjm.pack(put(B[:7])), **how), B[:7]),
    "empty": (lambda put, **how: pyjm.matmul(put(A[:0]), B, **how), PRODUCT[:0]),
    "one number": (lambda put, **how: pyjm.matmul(put(A[0]), B[:, 0], **how), PRODUCT[0, 0, ...]),
}
LIKES = {
    "NumPy": lambda queue: np.zeros(1, bool),
    "PyTorch": lambda queue: torch.nn.Parameter(torch.zeros(1)),
    "dpnp": lambda queue: dpnp.empty(1, usm_type="shared", sycl_queue=queue),
    "dpnp.tensor": lambda queue: dpnp.tensor.empty(1, sycl_queue=queue),
    "pyjm": lambda queue: pyjm.empty(1, "int8", target=pyjm.Target(queue)),
}


def on_host(array):
    is_dpnp = isinstance(array, dpnp.ndarray | dpnp.tensor.usm_ndarray)
    return dpnp.asnumpy(array) if is_dpnp else np.asarray(array)


def require_alike(result, like, expected):
    assert type(result) is (torch.Tensor if isinstance(like, torch.Tensor) else type(like))
    for attribute in ("sycl_queue", "usm_type"):
        assert getattr(result, attribute, None) == getattr(like, attribute, None)
    assert_array_equal(on_host(result), expected, strict=True)


@pytest.fixture
def written(monkeypatch):
    """The target of each result, and the address that its kernel was given."""
    opened, real = [], output.Output.open

    def recorded(*arguments, **keywords):
        view, target = real(*arguments, **keywords)
        opened.append((target, view.pointer))
        return view, target

    monkeypatch.setattr(output.Output, "open", recorded)
    return opened


@pytest.mark.parametrize("library", LIKES)
def test_the_kernel_writes_into_the_array_that_is_returned(target, library, written):
    like = LIKES[library](target.queue)
    is_in_place = target.device.is_cpu or hasattr(like, "sycl_queue")
    for call, expected in CALLS.values():
        for put in (np.asarray, lambda values: pyjm.asarray(values, target=target)):
            result = call(put, like=like, target=target)
            require_alike(result, like, expected)
            if expected.size:
                assert (as_view(result).pointer == written[-1][1]) == is_in_place


@pytest.mark.parametrize("library", ["dpnp", "pyjm"])
def test_like_does_not_choose_the_target(target, library, written):
    """Another context stands for another device: neither can use the other's memory."""
    elsewhere = dpctl.SyclQueue(dpctl.SyclContext([target.device]), target.device)
    like = LIKES[library](elsewhere)
    for call, expected in CALLS.values():
        result = call(lambda values: pyjm.asarray(values, target=target), like=like, target=target)
        require_alike(result, like, expected)
    require_alike(pyjm.scan(COUNTS, like=like), like, CALLS["scan"][1])
    assert all(ran_on.queue.sycl_context != elsewhere.sycl_context for ran_on, _ in written)


def test_pytorch_gets_bfloat16_and_an_ordinary_tensor(target):
    values = torch.arange(40).reshape(5, 8).to(torch.bfloat16)
    with torch.device("meta"):  # only like's device counts
        result = pyjm.unpack(pyjm.pack(values, target=target), like=values, target=target)
    assert result.dtype == torch.bfloat16
    assert torch.equal(result, values)
    assert result.resize_(100).shape == (100,)  # a tensor over foreign memory would refuse


@pytest.mark.not_native("the vector route is for CPUs")
def test_a_remembered_call_does_not_override_like():
    for like in (None, torch.zeros(1), None):
        result = pyjm.matmul(A, B, like=like, target=pyjm.Target("cpu"))
        assert type(result) is (np.ndarray if like is None else torch.Tensor)


def test_what_like_cannot_give_is_refused(target):
    packed, huge = pyjm.pack(A.astype(BF16), target=target), np.broadcast_to(COUNTS[0, 0], 1 << 50)
    with pytest.raises(TypeError, match="dtype bfloat16, which dpnp lacks"):
        pyjm.unpack(packed, like=LIKES["dpnp"](target.queue), target=target)
    with pytest.raises(ValueError, match="like is on the device meta"):
        pyjm.scan(COUNTS, like=torch.zeros(1, device="meta"), target=target)
    with pytest.raises(TypeError, match="out and like"):
        pyjm.scan(COUNTS, out=COUNTS.copy(), like=COUNTS, target=target)
    for like in (packed, torch, [1]):
        with pytest.raises(TypeError, match="like must be a NumPy, dpnp, PyTorch or pyjm array"):
            pyjm.scan(COUNTS, like=like, target=target)
    for make in LIKES.values():
        with pytest.raises(MemoryError):
            pyjm.scan(huge, like=make(target.queue), target=target)

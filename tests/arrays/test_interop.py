import gc

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native]
A, B = small_integers((20, 30), np.float16), small_integers((30, 40), np.float16, seed=1)


@pytest.fixture(scope="module")
def dpnp(target):
    import dpnp

    return dpnp


@pytest.fixture(scope="module")
def torch():
    import torch

    return torch


def test_dpnp_shares_memory_in_both_directions(target, dpnp):
    a = dpnp.asarray(A.T.copy(), sycl_queue=target.queue).T[::-1]
    result = pyjm.matmul(a, B, target=target)
    assert isinstance(result, pyjm.Array)
    for wrap in (dpnp.asarray, dpnp.from_dlpack):
        assert_array_equal(dpnp.asnumpy(wrap(result[1::2, 3:])), np.asarray(result)[1::2, 3:])
    dpnp.asarray(result[::-1])[-1] = 7
    dpnp.from_dlpack(result)[1] = 8
    expected = exact_product(A[::-1], B)
    expected[:2] = [[7], [8]]
    assert_array_equal(result, expected)

    out = dpnp.zeros((20, 40), dtype="f4", sycl_queue=target.queue)
    assert pyjm.matmul(A, B, out=out, target=target) is out
    assert_array_equal(dpnp.asnumpy(out), exact_product(A, B))


@pytest.mark.not_native("the simulator shows no races, and would take half a minute")
def test_calls_wait_for_dpnps_pending_work(target, dpnp):
    x = dpnp.zeros(1 << 22, dtype="i4", sycl_queue=target.queue)
    pyjm.scan(x, target=target)  # so that no compilation hides the race
    for _ in range(40):
        x += 1
    assert np.asarray(pyjm.scan(x, target=target)[-1]) == 40 << 22


@pytest.mark.not_native("the simulator shows no races, and would take half a minute")
def test_an_array_waits_for_dpnps_work_on_another_queue(target, dpnp):
    import dpctl

    own = pyjm.Target(dpctl.SyclQueue(target.queue.sycl_context, target.device))
    array = pyjm.asarray(np.zeros(1 << 22, np.int32), target=own)
    shared = dpnp.from_dlpack(array)
    assert shared.sycl_queue != array.sycl_queue
    for rounds in range(1, 4):
        for _ in range(10):
            shared += 1
        assert np.asarray(array[-1]) == 10 * rounds


def test_a_read_only_dpnp_array_is_not_written(target, dpnp):
    out = dpnp.zeros((20, 40), dtype="f4", sycl_queue=target.queue)
    out.flags.writable = False
    with pytest.raises(ValueError, match="read-only"):
        pyjm.matmul(A, B, out=out, target=target)


def test_arrays_of_different_contexts_are_refused(target, dpnp):
    import dpctl

    other = dpctl.SyclQueue(dpctl.SyclContext([target.device]), target.device)
    with pytest.raises(ValueError, match="b is on a different device or context"):
        pyjm.matmul(pyjm.asarray(A, target=target), dpnp.asarray(B, sycl_queue=other))


def test_torch_tensors_in_and_out(target, torch):
    a, b = (torch.from_numpy(each.astype(np.float32)).bfloat16() for each in (A, B.T))
    result = pyjm.matmul(a, b.T, target=target)
    assert type(result) is np.ndarray
    assert_array_equal(result, exact_product(A, B))
    out = torch.zeros(40, 20).T
    assert pyjm.matmul(a, b.T, out=out, target=target) is out
    assert_array_equal(out.numpy(), result)


def test_a_bfloat16_array_reaches_torch_and_outlives_its_source(target, torch):
    array = pyjm.asarray(A.astype(BF16), target=target)
    tensor = torch.from_dlpack(array.__dlpack__(dl_device=(1, 0)))
    del array
    gc.collect()
    assert tensor.dtype == torch.bfloat16
    assert_array_equal(tensor.float().numpy(), A)


def test_dlpack_alone_keeps_a_device_array_in_place(target):
    class Foreign:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    array = pyjm.asarray(np.ones(5, np.int32), target=target)
    pyjm.scan(Foreign(array[::2]), out=Foreign(array[::2]))
    assert np.asarray(array).tolist() == [1, 1, 2, 1, 3]


def test_tensors_whose_memory_is_not_their_value(target, torch):
    with pytest.raises(ValueError, match="resolve_neg"):
        pyjm.scan(torch.ones(3, dtype=torch.complex64).conj().imag, target=target)
    with pytest.raises(BufferError, match="detach"):
        pyjm.scan(torch.ones(3, requires_grad=True), target=target)


def test_dlpack_exports_reversed_views_and_copies(target, dpnp):
    array = pyjm.asarray(A, target=target)
    assert_array_equal(dpnp.asnumpy(dpnp.from_dlpack(array[::-1, ::-2])), A[::-1, ::-2])
    duplicate = dpnp.from_dlpack(array[1:, ::2], copy=True)
    assert_array_equal(dpnp.asnumpy(duplicate), A[1:, ::2])
    duplicate[...] = 0
    assert_array_equal(array, A)


def test_their_types_and_devices_are_taken_as_ours(target, dpnp, torch):
    assert pyjm.empty(3, torch.bfloat16, target=target).dtype == BF16
    assert pyjm.Target(dpnp.zeros(1, sycl_queue=target.queue).device).queue == target.queue

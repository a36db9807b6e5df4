"""PyTorch on an Intel GPU, acted by real tensors over memory of the CPU's SYCL device.

As in PyTorch's `Tensor.__dlpack__` and ATen's DLConvertor.cpp, `__dlpack_device__` gives the XPU
index, the capsule gives the index in SYCL's list of all devices, and `stream` orders nothing.
"""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import pyjm
from pyjm import _dlpack

ONEAPI, OUR_INDEX, ABSENT_SYCL_ID = 14, 1, 99


class XpuTensor(torch.Tensor):
    @property
    def device(self):
        return torch.device("xpu", self.xpu_index)

    def __dlpack_device__(self):
        return ONEAPI, self.xpu_index

    def __dlpack__(self, *, stream=None, max_version=None):
        kind = (2, 8 * self.element_size())
        where = (self.data_ptr(), 0, self.shape, self.stride())
        return _dlpack.produce(self, *where, kind, (ONEAPI, self.sycl_id), False, bool(max_version))


class Stream(list):
    """Queued work runs as late as it may: when someone waits for it."""

    def synchronize(self):
        while self:
            self.pop(0)()


@pytest.fixture
def xpu(target, monkeypatch):
    """Two GPUs. PyTorch's second is the target's device."""
    import dpctl.memory

    sycl_ids = [ABSENT_SYCL_ID, target.device.get_device_id()]
    streams = [Stream(), Stream()]

    def on_xpu(host_tensor, index=OUR_INDEX):
        tensor = host_tensor.as_subclass(XpuTensor)
        tensor.xpu_index, tensor.sycl_id = index, sycl_ids[index]
        return tensor

    def zeros(shape, dtype):
        nbytes = int(np.prod(shape)) * dtype.itemsize
        memory = dpctl.memory.MemoryUSMShared(nbytes, alignment=64, queue=target.queue)
        return on_xpu(torch.frombuffer(memory, dtype=dtype).zero_().reshape(shape))

    def empty(size, device, dtype=None):
        index = torch.device(device).index
        if dtype is None:
            return on_xpu(torch.zeros(size), index)
        recycled = zeros(size, dtype)  # as by the caching allocator, before its last use has ended
        streams[index].append(lambda: recycled.fill_(-1))
        return recycled

    monkeypatch.setattr(torch, "empty", empty)
    monkeypatch.setattr(torch.xpu, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.xpu, "device_count", lambda: len(streams))
    monkeypatch.setattr(torch.xpu, "current_stream", lambda index: streams[index])
    return SimpleNamespace(
        zeros=zeros, on_xpu=on_xpu, queue=streams[OUR_INDEX].append, streams=streams
    )


ONES = np.ones((16, 16), np.float16)
READERS = {
    "scan": lambda x: pyjm.scan(x, "maximum"),
    "group_scan": lambda x: pyjm.group_scan(x, "maximum", local_range=(1, 16)).values[:, 0],
    "matmul": lambda x: pyjm.matmul(x, ONES, scale=1 / 16),
    "bias": lambda x: pyjm.matmul(0 * ONES, ONES, bias=x),
    "asarray": pyjm.asarray,
    "pack": pyjm.pack,
    "load": lambda x: pyjm.joint_matrix_load(x, "a", (8, 16)),
}


@pytest.mark.parametrize("name", READERS)
def test_a_tensor_is_read_after_the_work_queued_on_its_own_device(xpu, name):
    x = xpu.zeros((16, 32), torch.float16)
    xpu.queue(lambda: x.fill_(3))
    xpu.streams[0].append(lambda: pytest.fail("waited for another GPU"))
    assert_array_equal(np.asarray(READERS[name](xpu.on_xpu(x[:, :16]))), 3)


def test_a_result_is_written_after_the_work_queued_on_out(xpu):
    out = xpu.zeros((16, 16), torch.float32)
    xpu.queue(lambda: out.fill_(-1))
    pyjm.matmul(ONES, ONES, out=out)
    xpu.streams[OUR_INDEX].synchronize()
    assert (out == 16).all()


def test_like_gives_a_tensor_on_the_same_gpu_after_its_queued_work(xpu):
    result = pyjm.matmul(ONES, ONES, like=xpu.zeros((1,), torch.float16))
    xpu.streams[OUR_INDEX].synchronize()
    assert result.device == torch.device("xpu", OUR_INDEX)
    assert (result == 16).all()


def test_an_array_that_pytorch_shares_is_read_after_its_work(xpu, target):
    from pyjm._oneapi.libraries import sycl

    array, sevens = pyjm.scan(xpu.zeros((4,), torch.float32)), np.full(4, 7, np.float32)
    shared = _dlpack.consume(array.__dlpack__(max_version=(1, 0)))
    assert shared["device"] == (ONEAPI, target.device.get_device_id())
    xpu.queue(lambda: sycl.copy(target.queue, shared["pointer"], sevens.ctypes.data, 16))
    assert_array_equal(np.asarray(array), sevens)


def test_asarray_does_not_depend_on_the_tensors_storage(xpu):
    x = xpu.zeros((4, 16), torch.float32)
    array = pyjm.asarray(x)
    x.fill_(1)
    assert not np.asarray(array).any()


def test_memory_that_pyjm_cannot_reach_is_refused(xpu):
    with pytest.raises(ValueError, match="x is on SYCL device number 99"):
        pyjm.scan(xpu.on_xpu(torch.ones(4), index=0))
    with pytest.raises(ValueError, match="does not know its memory"):
        pyjm.scan(xpu.on_xpu(torch.ones(4)))

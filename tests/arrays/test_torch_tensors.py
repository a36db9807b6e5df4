"""What a PyTorch tensor has beyond its DLPack capsule: a storage, and a place in autograd."""

import numpy as np
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.filterwarnings("ignore:Accessing the data pointer")]
ONES = np.ones((8, 16), np.float16)


def resized(nbytes):
    whole = torch.ones(9, 16)
    part = whole[1:]
    whole.untyped_storage().resize_(nbytes)
    return part


def fake():
    with FakeTensorMode():
        return torch.ones(9, 16)[1:]


def store(dest):
    pyjm.joint_matrix_store(pyjm.joint_matrix_fill(3, "accumulator", (8, 16), "fp32"), dest)


WRITERS = {
    "scan": lambda out: pyjm.scan(np.ones((8, 16), "f4"), out=out),
    "scan in place": lambda out: pyjm.scan(out, out=out),
    "matmul": lambda out: pyjm.matmul(ONES[:, :8], ONES, out=out),
    "ragged_matmul": lambda out: pyjm.ragged_matmul(ONES[:, :8], ONES, [0, 8], out=out),
    "store": store,
}
READERS = {
    "scan of": pyjm.scan,
    "asarray": pyjm.asarray,
    "check_array": pyjm.check_array,
    "subarrays": lambda x: pyjm.subarrays(x, 0),
    "group_scan": lambda x: pyjm.group_scan(x, local_range=(1, 16)),
    "bias": lambda x: pyjm.matmul(ONES[:, :8], ONES, bias=x),
    "load": lambda x: pyjm.joint_matrix_load(x, "accumulator", (8, 16)),
}


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: resized(0), "has a shape but no memory"),
        (fake, "has a shape but no memory"),
        (lambda: torch._efficientzerotensor(9, 16)[1:], "has a shape but no memory"),
        (lambda: resized(572), "reaches 576 bytes into a storage that has been resized to 572"),
    ],
    ids=["freed", "fake", "zero", "shrunk"],
)
def test_a_slice_without_its_memory_is_refused(make, text):
    for call in (READERS | WRITERS).values():
        with pytest.raises(ValueError, match=text):
            call(make())


@pytest.mark.parametrize("name", WRITERS)
def test_autograd_notices_a_write_to_what_it_saved(name):
    weights, saved = torch.ones(8, 16, requires_grad=True), torch.ones(9, 16)
    loss = (weights * saved[:8]).sum()
    WRITERS[name](saved[1:])
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_reads_and_refused_writes_leave_autograd_alone():
    weights, saved = torch.ones(8, 16, requires_grad=True), torch.full((8, 16), 2.0)
    loss = (weights * saved).sum()
    pyjm.scan(saved)
    for write in (WRITERS["matmul"], store):
        with pytest.raises(ValueError, match=r"shape|bounds"):
            write(saved[1:])
    loss.backward()
    assert (weights.grad == 2).all()


def test_inference_tensors_and_lazy_clones_take_a_write():
    with torch.inference_mode():
        inferred = torch.ones(3)
    original = torch.ones(3)
    for out in (inferred, torch._lazy_clone(original)):
        assert pyjm.scan(out, out=out).tolist() == [1, 2, 3]
    assert original.tolist() == [1, 1, 1]


def test_a_pinned_tensor_is_host_memory(monkeypatch):
    monkeypatch.setattr(torch.Tensor, "is_pinned", lambda _: True)  # pinning needs a GPU
    assert pyjm.scan(torch.ones(3)).tolist() == [1, 2, 3]

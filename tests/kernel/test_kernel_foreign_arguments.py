"""pyjm.Kernel, given PyTorch's views, bytes in another order, and bools other than 0 and 1."""

import numpy as np
import pytest
import torch

import pyjm

pytestmark = pytest.mark.device

REPORT = pyjm.Kernel(
    """
struct shift { float amount; int times[2]; };
PYJM_KERNEL(1) report(std::uint64_t *seen, const void *read, void *written, shift by,
                      const bool *flags) {
  seen[0] = reinterpret_cast<std::uint64_t>(read) % 64;
  seen[1] = reinterpret_cast<std::uint64_t>(written) % 64;
  seen[2] = by.amount * by.times[1];
  seen[3] = flags[0] + flags[1] + flags[2];
}""",
    "report",
)


def shift(amount="<f4", times="<i4"):
    return np.array((1.5, (0, 4)), [("amount", amount), ("times", times, 2)])


def report(read=None, written=None, by=None, flags=(0, 0, 0)):
    seen = np.zeros(4, np.uint64)
    by = shift() if by is None else by
    REPORT(1, 1, seen, read, written, by, np.array(flags, np.uint8).view(bool))
    return seen.tolist()


def test_each_view_of_a_tensor_keeps_its_place_in_the_storage():
    x = torch.zeros(8, 32, dtype=torch.bfloat16)
    assert report(x[:, 1:], x)[:2] == [2, 0]
    assert report(x[:4, 9:], x[4:, 20:])[:2] == [18, 40]


def test_a_view_that_hides_its_owner_does_not_displace_the_owner():
    x = np.zeros(64, np.float32)
    assert report(torch.from_numpy(x[5:]), x)[:2] == [20, 0]


@pytest.mark.parametrize("order", [(">f4", ">i4"), ("<f4", ">i4")])
def test_a_structure_in_another_byte_order(order):
    assert report(by=shift(*order))[2] == report(by=shift(*order)[()])[2] == 6
    with pytest.raises(TypeError, match=r"argument 2 .* wrong order"):
        report(read=shift(*order).reshape(1))


def test_any_byte_but_0_is_true():
    assert report(flags=(2, 0, 4))[3] == 2


def test_autograd_notices_a_pointer_that_is_not_to_const():
    weights, saved = torch.ones(4, requires_grad=True), torch.ones(4)
    loss = (weights * saved).sum()
    report(read=saved)
    loss.backward(retain_graph=True)
    report(written=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()

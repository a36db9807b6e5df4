"""What is measured. Every contender takes NumPy arrays and gives one, conversions included."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import pyjm  # first, so that dpnp sees the CPU device

# isort: split
import dpnp
import ml_dtypes
import numpy as np
import torch
from numpy.typing import NDArray

Array = NDArray[Any]
Contenders = dict[str, Callable[[], Array]]
BF16, FP16 = np.dtype(ml_dtypes.bfloat16), np.dtype(np.float16)
RNG = np.random.default_rng(0)


@dataclass(frozen=True)
class Workload:
    name: str
    goal: float  # the fastest peer's time over pyjm's
    make: Callable[[], Contenders]  # "pyjm" and its peers; the first peer is the reference


def normal(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    return RNG.standard_normal(shape, np.float32).astype(dtype)


def tensor(array: Array) -> Any:
    if array.dtype == BF16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def on_dpnp(target: pyjm.Target, array: Array, dtype: Any) -> Any:
    """dpnp has no bfloat16, so NumPy converts that."""
    held = array.astype(dtype) if array.dtype == BF16 else array
    return dpnp.asarray(held, sycl_queue=target.queue).astype(dtype, copy=False)


def product(target: pyjm.Target, a: Array, b: Array, wide: Any = np.float32) -> Contenders:
    result = np.int32 if wide is np.float64 else np.float32
    torch_type = torch.float64 if wide is np.float64 else torch.float32
    peers: Contenders = {
        "NumPy": lambda: a.astype(wide) @ b.astype(wide),
        "torch": lambda: (tensor(a).to(torch_type) @ tensor(b).to(torch_type)).numpy(),
        "dpnp": lambda: dpnp.asnumpy(on_dpnp(target, a, wide) @ on_dpnp(target, b, wide)),
    }

    def as_result(peer: Callable[[], Array]) -> Array:
        return peer().astype(result, copy=False)

    return {
        "pyjm": lambda: pyjm.matmul(a, b, target=target),
        **{name: partial(as_result, peer) for name, peer in peers.items()},
    }


def dense(
    target: pyjm.Target, dtype: np.dtype[Any], m: int, n: int, k: int, transposed: bool = False
) -> Contenders:
    b = normal((n, k), dtype).T if transposed else normal((k, n), dtype)
    return product(target, normal((m, k), dtype), b)


def only(peer: str, contenders: Contenders) -> Contenders:
    return {name: contenders[name] for name in ("pyjm", peer)}


def integers(target: pyjm.Target) -> Contenders:
    """float64 is the fast way for the peers to be exact."""
    a, b = RNG.integers(-128, 128, (2, 1024, 1024), np.int8)
    return product(target, a, b, np.float64)


def ragged(target: pyjm.Target) -> Contenders:
    offsets = np.concatenate([[0], np.cumsum(RNG.integers(1, 129, 256))])
    rows = int(offsets[-1])
    a, b = normal((rows, 128), BF16), normal((256, 128, 128), BF16)
    bias, mask = normal((rows, 128), np.dtype(np.float32)), RNG.random((rows, 128)) < 0.9

    def loop() -> Array:
        out = np.empty((rows, 128), np.float32)
        for index, (start, end) in enumerate(pairwise(offsets.tolist())):
            scores = a[start:end].astype(np.float32) @ b[index].astype(np.float32)
            out[start:end] = np.where(mask[start:end], scores + bias[start:end], -np.inf)
        return out

    return {
        "pyjm": lambda: pyjm.ragged_matmul(
            a, b, offsets, bias=bias, mask=mask, mask_value=-np.inf, target=target
        ),
        "NumPy loop": loop,
    }


def masked(target: pyjm.Target) -> Contenders:
    a, b = normal((2048, 128), BF16), normal((128, 2048), BF16)
    bias = normal((2048, 2048), np.dtype(np.float32))
    blocks = RNG.permutation(32 * 32).reshape(32, 32) < 32 * 32 / 10
    mask = blocks.repeat(64, axis=0).repeat(64, axis=1)
    return {
        "pyjm": lambda: pyjm.matmul(a, b, bias=bias, mask=mask, mask_value=-np.inf, target=target),
        "NumPy": lambda: np.where(
            mask, a.astype(np.float32) @ b.astype(np.float32) + bias, -np.inf
        ),
    }


def running_sum(target: pyjm.Target) -> Contenders:
    x = RNG.integers(-100, 100, 1 << 24, np.int32)
    return {
        "pyjm": lambda: pyjm.scan(x, target=target),
        "NumPy": lambda: np.cumsum(x, dtype=np.int32),
        "torch": lambda: torch.cumsum(tensor(x), 0, dtype=torch.int32).numpy(),
        "dpnp": lambda: dpnp.asnumpy(dpnp.cumsum(on_dpnp(target, x, np.int32), dtype=np.int32)),
    }


def latency(target: pyjm.Target) -> Contenders:
    """dpnp gets a head start: its operands are on the device already, and its result stays."""
    a, b = normal((16, 16), FP16), normal((16, 16), FP16)
    left, right = (on_dpnp(target, each, np.float32) for each in (a, b))

    def waited_for() -> Any:
        result = left @ right
        target.queue.wait()
        return result

    return {"pyjm": lambda: pyjm.matmul(a, b, target=target), "dpnp": waited_for}


def workloads(target: pyjm.Target) -> Iterator[Workload]:
    yield Workload(
        "bf16 1024², against NumPy alone",
        0.6,
        lambda: only("NumPy", dense(target, BF16, 1024, 1024, 1024)),
    )
    for name, dtype in (("bf16", BF16), ("fp16", FP16)):
        for side in (1024, 2048):
            yield Workload(f"{name} {side}²", 1.0, partial(dense, target, dtype, side, side, side))
        for label, sides, transposed in (
            ("1000×1030×999", (1000, 1030, 999), False),
            ("1000×1030×999, B transposed", (1000, 1030, 999), True),
            ("1024², B transposed", (1024, 1024, 1024), True),
        ):
            yield Workload(
                f"{name} {label}", 0.85, partial(dense, target, dtype, *sides, transposed)
            )
    yield Workload("int8 1024², exact", 1.5, partial(integers, target))
    yield Workload(
        "512 batches of 64³, bf16",
        1.0,
        lambda: product(target, normal((512, 64, 64), BF16), normal((512, 64, 64), BF16)),
    )
    yield Workload("256 ragged sequences, bias and mask", 2.0, partial(ragged, target))
    yield Workload("2048×2048×128, bias, a tenth unmasked", 3.0, partial(masked, target))
    yield Workload("int32 scan of 2^24", 1.5, partial(running_sum, target))
    yield Workload("fp16 16³", 1.0, partial(latency, target))

"""The rows of the table. Every contender takes NumPy arrays and gives one, conversions included."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import pyjm  # first, so that dpnp sees the CPU device

# isort: split
import dpnp
import numpy as np
import torch
from numpy.typing import DTypeLike
from peers import BF16, Array, Call, on_dpnp, product_peers, stand_ins, tensor

from pyjm._devices.backends import PORTABLE
from pyjm._devices.loading import load_kernel
from pyjm._hardware.elements import element_of

RNG = np.random.default_rng(0)
Sides = tuple[int, int, int]  # M, N and K


@dataclass(frozen=True)
class Contest:
    ours: Call
    peers: dict[str, Call]  # they give the same result, which is checked
    stand_ins: dict[str, Call] = field(default_factory=dict)  # only their time counts
    expected: Callable[[], Array] | None = None  # the default is the first peer's result
    peer_repeats: int = 1  # the calls of a peer that do as much work as one of ours
    operations: int = 0  # multiplications and additions, if the row is a plain product
    element: str = ""  # of its operands, such as "bf16"


@dataclass(frozen=True)
class Workload:
    name: str
    goal: float  # the least for the fastest peer's time over pyjm's, or 0 if there is none
    make: Callable[[pyjm.Target], Contest]


def random(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(np.dtype(dtype).name)
        return RNG.integers(limits.min, limits.max, shape, endpoint=True).astype(dtype)
    # Eight bits of precision are exact in every real type, tf32 included.
    return RNG.standard_normal(shape, np.float32).astype(BF16).astype(dtype)


def operands(
    sides: Sides, a_type: DTypeLike, b_type: DTypeLike, transposed: bool = False
) -> tuple[Array, Array]:
    m, n, k = sides
    b = random((n, k), b_type).T if transposed else random((k, n), b_type)
    return random((m, k), a_type), b


def plain_product(
    target: pyjm.Target, a: Array, b: Array, result: DTypeLike, packed: bool = False
) -> Contest:
    right = pyjm.pack(b, target=target) if packed else b
    precision = "tf32" if a.dtype == np.float32 else None
    return Contest(
        partial(pyjm.matmul, a, right, out_dtype=result, precision=precision, target=target),
        product_peers(target, a, b, result, reuses_b=packed),
        stand_ins(a, b),
        operations=2 * a.size * b.shape[-1],
        element=precision or element_of(a.dtype).name,
    )


def dense(
    sides: Sides,
    a_type: DTypeLike = BF16,
    b_type: DTypeLike | None = None,
    result: DTypeLike = BF16,
    transposed: bool = False,
    packed: bool = False,
) -> Callable[[pyjm.Target], Contest]:
    def make(target: pyjm.Target) -> Contest:
        a, b = operands(sides, a_type, a_type if b_type is None else b_type, transposed)
        return plain_product(target, a, b, result, packed)

    return make


def batches(target: pyjm.Target) -> Contest:
    return plain_product(target, random((512, 64, 64), BF16), random((512, 64, 64), BF16), BF16)


def packed_against_plain(target: pyjm.Target) -> Contest:
    a, b = operands((64, 4096, 4096), BF16, BF16)
    return Contest(
        partial(pyjm.matmul, a, pyjm.pack(b, target=target), target=target),
        {"pyjm, plain B": partial(pyjm.matmul, a, b, target=target)},
        expected=lambda: a.astype(np.float32) @ b.astype(np.float32),
    )


def large_against_small(target: pyjm.Target) -> Contest:
    a, b = operands((4096, 4096, 4096), BF16, BF16)
    small = operands((1024, 1024, 1024), BF16, BF16)
    multiply = partial(pyjm.matmul, out_dtype=BF16, target=target)
    return Contest(
        partial(multiply, a, b),
        peers={},
        stand_ins={"pyjm, 64 × 1024³": partial(multiply, *small)},
        expected=lambda: a.astype(np.float32) @ b.astype(np.float32),
        peer_repeats=64,
        operations=2 * 4096**3,
        element="bf16",
    )


def numpy_scores(a: Array, b: Array, scale: float, bias: Array, hidden: Array, out: Array) -> Array:
    """The peers work in place, scale the smaller array, and have their mask inverted for them."""
    np.matmul(a.astype(np.float32) * scale, b.astype(np.float32), out=out)
    out += bias
    np.copyto(out, -np.inf, where=hidden)
    return out


def torch_scores(a: Array, b: Array, scale: float, bias: Array, hidden: Array, out: Array) -> Array:
    torch.addmm(tensor(bias), tensor(a).float(), tensor(b).float(), alpha=scale, out=tensor(out))
    tensor(out).masked_fill_(tensor(hidden), -np.inf)
    return out


def fused(target: pyjm.Target, mask: Array) -> Contest:
    a, b = operands((2048, 2048, 128), BF16, BF16)
    scale, bias, hidden = 0.125, random(mask.shape, np.float32), ~mask

    def unfused(scores: Callable[..., Array]) -> Array:
        return scores(a, b, scale, bias, hidden, np.empty(mask.shape, np.float32))

    epilogue: dict[str, Any] = {"scale": scale, "bias": bias, "mask": mask, "mask_value": -np.inf}
    return Contest(
        partial(pyjm.matmul, a, b, **epilogue, target=target),
        {"NumPy": partial(unfused, numpy_scores), "PyTorch": partial(unfused, torch_scores)},
    )


def causal_mask(target: pyjm.Target) -> Contest:
    return fused(target, np.tri(2048, dtype=bool))


def block_mask(target: pyjm.Target) -> Contest:
    blocks = RNG.permutation(32 * 32).reshape(32, 32) < 32 * 32 / 10
    return fused(target, blocks.repeat(64, axis=0).repeat(64, axis=1))


def ragged(target: pyjm.Target) -> Contest:
    offsets = np.concatenate([[0], np.cumsum(RNG.integers(1, 129, 256))])
    shape = (int(offsets[-1]), 128)
    a, b = random(shape, BF16), random((256, 128, 128), BF16)
    scale, bias, mask = 0.125, random(shape, np.float32), RNG.random(shape) < 0.9
    hidden = ~mask

    def loop(scores: Callable[..., Array]) -> Array:
        out = np.empty(shape, np.float32)
        for sequence, (start, end) in enumerate(pairwise(offsets.tolist())):
            rows = slice(start, end)
            scores(a[rows], b[sequence], scale, bias[rows], hidden[rows], out[rows])
        return out

    epilogue: dict[str, Any] = {"scale": scale, "bias": bias, "mask": mask, "mask_value": -np.inf}
    return Contest(
        partial(pyjm.ragged_matmul, a, b, offsets, **epilogue, target=target),
        {"NumPy, loop": partial(loop, numpy_scores), "PyTorch, loop": partial(loop, torch_scores)},
    )


def running_sum(target: pyjm.Target, shape: tuple[int, ...], dtype: str, axis: int) -> Contest:
    x = RNG.integers(-100, 100, shape, np.int32).astype(dtype)
    return Contest(
        partial(pyjm.scan, x, axis=axis, target=target),
        {
            "NumPy": lambda: np.cumsum(x, axis, dtype),
            "PyTorch": lambda: torch.cumsum(tensor(x), axis, dtype=tensor(x).dtype).numpy(),
            "dpnp": lambda: dpnp.asnumpy(dpnp.cumsum(on_dpnp(target, x, dtype), axis, dtype)),
        },
    )


def tiny_product(target: pyjm.Target) -> Contest:
    """dpnp gets a head start: its operands are on the device already, and its result stays."""
    a, b = operands((16, 16, 16), np.float16, np.float16)
    left, right = on_dpnp(target, a, np.float32), on_dpnp(target, b, np.float32)

    def waited_for() -> None:
        dpnp.matmul(left, right)
        target.queue.wait()

    return Contest(
        partial(pyjm.matmul, a, b, target=target),
        peers={},
        stand_ins={"dpnp, on the device": waited_for},
        expected=lambda: a.astype(np.float32) @ b.astype(np.float32),
    )


def against_a_launch(target: pyjm.Target, ours: Call, expected: Array) -> Contest:
    source = PORTABLE.source("PYJM_KERNEL(1) empty() {}", arch=target.arch)
    kernel = load_kernel(source, "empty", target.queue)
    launch = partial(kernel.launch, target.queue, [16], [16], [])
    return Contest(ours, {}, {"an empty kernel": launch}, expected=lambda: expected)


def tile_load(target: pyjm.Target) -> Contest:
    a = random((64, 64), BF16)
    load = partial(pyjm.joint_matrix_load, a, "a", (8, 16), row_index=8, target=target)
    return against_a_launch(target, load, a[8:16, :16])


def tile_mad(target: pyjm.Target) -> Contest:
    a, b = random((8, 32), BF16), random((16, 32), BF16)
    mad = partial(
        pyjm.joint_matrix_mad,
        pyjm.joint_matrix_load(a, "a", (8, 16), target=target),
        pyjm.joint_matrix_load(b, "b", (16, 16), target=target),
        pyjm.joint_matrix_fill(0, "accumulator", (8, 16), "fp32", target=target),
    )
    expected = a[:, :16].astype(np.float32) @ b[:, :16].astype(np.float32)
    return against_a_launch(target, mad, expected)


def start_up(_: pyjm.Target) -> Contest:
    def command(*words: str | Path) -> Call:
        return partial(subprocess.check_call, words, stdout=subprocess.DEVNULL)

    script = Path(sys.executable).with_name("pyjm")
    return Contest(
        command(script, "check", "--dtype", "bf16", "--stride", "1024"),
        {"import numpy": command(sys.executable, "-c", "import numpy")},
    )


def workloads() -> Iterator[Workload]:
    """A product's name gives M×N×K. bf16 gives bf16, as PyTorch does, unless the name says not."""
    cube, odd = (1024, 1024, 1024), (1000, 1030, 999)
    yield Workload("bf16 1024³", 0.9, dense(cube))
    yield Workload("bf16 1024³, B transposed", 0.9, dense(cube, transposed=True))
    yield Workload("bf16 1024³, B packed", 0.9, dense(cube, packed=True))
    yield Workload("bf16 1024³, float32 result", 0.9, dense(cube, result=np.float32))
    yield Workload("bf16 1000×1030×999", 0.9, dense(odd))
    yield Workload("bf16 1000×1030×999, B transposed", 0.9, dense(odd, transposed=True))
    yield Workload("bf16 2048³", 0.9, dense((2048, 2048, 2048)))
    yield Workload("bf16 4096³, rate kept", 0.9, large_against_small)
    for a_type, b_type in product(("int8", "uint8"), repeat=2):
        yield Workload(f"{a_type} × {b_type} 1024³", 0.8, dense(cube, a_type, b_type, np.int32))
    yield Workload("fp16 1024³", 1.0, dense(cube, np.float16, result=np.float32))
    yield Workload("fp16 1000×1030×999", 1.0, dense(odd, np.float16, result=np.float32))
    yield Workload("tf32 1024³", 1.0, dense(cube, np.float32, result=np.float32))

    for m, n in ((1, 4096), (16, 4096), (4096, 1), (4096, 8)):
        name, sides = f"skinny bf16 {m}×{n}×4096", (m, n, 4096)
        yield Workload(name, 0.9, dense(sides))
        if m < n:
            yield Workload(f"{name}, B transposed", 0.9, dense(sides, transposed=True))
    yield Workload("skinny int8 4×4096×4096", 0.9, dense((4, 4096, 4096), "int8", result=np.int32))
    yield Workload("bf16 64×4096×4096, B packed", 1.0, packed_against_plain)
    yield Workload("small bf16 128³", 0.5, dense((128, 128, 128)))
    yield Workload("small bf16 64³, 512 batches", 1.0, batches)
    yield Workload("small fp16 16³", 1.0, tiny_product)

    yield Workload("fused 2048×2048×128, causal mask", 2.0, causal_mask)
    yield Workload("fused 2048×2048×128, a tenth unmasked", 3.0, block_mask)
    yield Workload("fused, 256 ragged sequences", 3.0, ragged)

    for name, goal, shape, dtype, axis in (
        ("2^24", 1.5, (1 << 24,), "int32", 0),
        ("4096², along the rows", 1.5, (4096, 4096), "float32", 1),
        ("4096², down the columns", 4.0, (4096, 4096), "float32", 0),
        ("2^21 rows of 8", 1.5, (1 << 21, 8), "float32", 1),
    ):
        make = partial(running_sum, shape=shape, dtype=dtype, axis=axis)
        yield Workload(f"scan {dtype} {name}", goal, make)

    yield Workload("tile load", 0, tile_load)
    yield Workload("tile mad", 0, tile_mad)
    yield Workload("start of pyjm check", 0.5, start_up)

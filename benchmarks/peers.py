"""The other ways to multiply two NumPy arrays. Each gives a NumPy array of the type asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pyjm  # first, so that dpnp sees the CPU device

# isort: split
import dpnp
import ml_dtypes
import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray
from timing import seconds_of

Array = NDArray[Any]
Call = Callable[[], Any]

BF16 = np.dtype(ml_dtypes.bfloat16)

_PROBE_SIDE = 128
_MOST_SECONDS = 1.0  # a peer whose probe predicts more is not worth running at full size


def tensor(array: Array) -> Any:
    if array.dtype == BF16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def from_tensor(values: Any, dtype: DTypeLike) -> Array:
    converted = values.to(getattr(torch, np.dtype(dtype).name))
    if dtype == BF16:
        return np.asarray(converted.view(torch.int16).numpy().view(BF16))
    return np.asarray(converted)


def on_dpnp(target: pyjm.Target, array: Array, dtype: DTypeLike) -> Any:
    """dpnp has no bfloat16, so NumPy converts that."""
    held = array.astype(dtype) if array.dtype == BF16 else array
    return dpnp.asarray(held, sycl_queue=target.queue).astype(dtype, copy=False)


def product_peers(
    target: pyjm.Target, a: Array, b: Array, result: DTypeLike, reuses_b: bool = False
) -> dict[str, Call]:
    """NumPy comes first. With `reuses_b`, a peer converts B once, before it is timed."""
    wide = _exact_real_type(a, b)
    torch_wide = getattr(torch, wide.name)
    if reuses_b:
        wide_b = b.astype(wide)

    def with_numpy() -> Array:
        right = wide_b if reuses_b else b.astype(wide, copy=False)
        return np.asarray(a.astype(wide, copy=False) @ right).astype(result, copy=False)

    def with_torch() -> Array:
        right = tensor(wide_b if reuses_b else b).to(torch_wide)
        return from_tensor(tensor(a).to(torch_wide) @ right, result)

    def with_dpnp() -> Array:
        right = on_dpnp(target, wide_b if reuses_b else b, wide)
        return np.asarray(dpnp.asnumpy(on_dpnp(target, a, wide) @ right)).astype(result, copy=False)

    peers: dict[str, Call] = {
        f"NumPy, {wide}": with_numpy,
        f"PyTorch, {wide}": with_torch,
        f"dpnp, {wide}": with_dpnp,
    }
    if a.dtype == result == BF16 and _is_worth_running(_torch_bf16, a, b):
        peers["PyTorch, bf16"] = partial(_torch_bf16, a, b)
    if a.dtype == b.dtype == np.int8 and _is_worth_running(_torch_int8, a, b):
        peers["torch._int_mm"] = partial(_torch_int8, a, b)
    return peers


def stand_ins(a: Array, b: Array) -> dict[str, Call]:
    """Peers whose time counts although their result differs.

    Not every pairing of signs has a torch._int_mm. It gets the same bytes as int8, and is spared
    the correction that an exact result would need.
    """
    if np.uint8 not in (a.dtype, b.dtype):
        return {}
    signed = a.view(np.int8), b.view(np.int8)
    if not _is_worth_running(_torch_int8, *signed):
        return {}
    return {"torch._int_mm, as int8": partial(_torch_int8, *signed)}


def _torch_bf16(a: Array, b: Array) -> Array:
    return from_tensor(tensor(a) @ tensor(b), BF16)


def _torch_int8(a: Array, b: Array) -> Array:
    return np.asarray(torch._int_mm(tensor(a), tensor(b)))  # noqa: SLF001  (it has no public name)


def _exact_real_type(a: Array, b: Array) -> np.dtype[Any]:
    """The narrowest type with a BLAS. A sum of integers needs float64 if it can exceed 2^24."""
    if a.dtype.kind not in "iu":
        return np.dtype(np.float32)
    largest = [max(-np.iinfo(each.dtype).min, np.iinfo(each.dtype).max) for each in (a, b)]
    fits = a.shape[-1] * largest[0] * largest[1] <= 2**24
    return np.dtype(np.float32 if fits else np.float64)


def _is_worth_running(multiply: Callable[[Array, Array], Array], a: Array, b: Array) -> bool:
    """Without the CPU's instructions for them, PyTorch's own products take seconds or minutes."""
    corner_a, corner_b = a[..., :_PROBE_SIDE, :], b[..., :_PROBE_SIDE]
    share = corner_a.size * corner_b.size / (a.size * b.size)
    probe = min(seconds_of(partial(multiply, corner_a, corner_b)) for _ in range(3))
    return probe / share < _MOST_SECONDS

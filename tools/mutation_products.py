"""A few products that between them take every path of PVC's matmul, each beside NumPy's result.

The tests run them, and tools/mutation.py shows that they catch the faults planted in that kernel.
Operands are small integers, so that every sum is exact.
"""

from __future__ import annotations  # naming pyjm.Target would load the SYCL runtime

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from ml_dtypes import bfloat16
from numpy.typing import NDArray

import pyjm

Values = NDArray[Any]
Results = tuple[object, Values]  # pyjm's, and NumPy's


def _integers(*shape: int) -> Values:
    return np.random.default_rng(shape).integers(-8, 9, shape).astype(np.float64)


def _among_nans(values: Values, target: pyjm.Target) -> pyjm.Array:
    """A legal operand, used in place, with neighbours that spoil any sum that they enter."""
    *batch, rows, cols = values.shape
    whole = np.full((*batch, rows + 32, cols + 64), np.nan, bfloat16)
    whole[..., :rows, :cols] = values
    return pyjm.asarray(whole, target=target)[..., :rows, :cols]


def _epilogue(product: Values) -> tuple[dict[str, Any], Values]:
    """The mask drops some register blocks wholly, and keeps only the last cell of the first."""
    rows, cols = product.shape[-2:]
    bias, mask = _integers(rows, cols), np.tri(rows, cols, 70, dtype=bool)
    mask[:32, :64] = False
    mask[31, min(cols, 64) - 1] = True
    scale = (np.abs(bias) + 1) / 2
    keywords: dict[str, Any] = {"scale": scale.astype(np.float32), "bias": bias.astype(np.float32)}
    keywords |= {"mask": mask, "mask_value": -np.inf}
    return keywords, np.where(mask, scale * product + bias, -np.inf)


def _fused(a: Values, b: Values, target: pyjm.Target, packs_b: bool = False) -> Results:
    keywords, expected = _epilogue(a @ b)
    left, plain = _among_nans(a, target), _among_nans(b, target)
    right = pyjm.pack(plain, target=target) if packs_b else plain
    return pyjm.matmul(left, right, target=target, **keywords), expected


def _stored(target: pyjm.Target) -> Results:
    """The last block is narrower than a surface may be, and the result's neighbours must stay."""
    a, b = _integers(2, 150, 70), _integers(70, 260)
    expected = np.full((2, 160, 272), 7, np.float32)
    frame = pyjm.asarray(expected, target=target)
    expected[:, :150, :260] = 0.5 * a @ b
    operands = _among_nans(a, target), _among_nans(b, target)
    pyjm.matmul(*operands, scale=0.5, out=frame[:, :150, :260], target=target)
    return frame, expected


def _ragged(target: pyjm.Target) -> Results:
    """One sequence is empty, and the others' parts of B start at any address."""
    offsets, b_offsets = [0, 140, 140, 147, 180], [0, 17, 20, 290, 361]
    a, b = _integers(2, offsets[-1], 70), _integers(2, 70, b_offsets[-1])
    product = np.full((2, offsets[-1], 270), -np.inf)
    for (top, bottom), (left, right) in zip(pairwise(offsets), pairwise(b_offsets), strict=True):
        product[:, top:bottom, : right - left] = a[:, top:bottom] @ b[..., left:right]
    keywords, expected = _epilogue(product)
    operands = _among_nans(a, target), _among_nans(b, target)
    keywords |= {"b_offsets": b_offsets, "target": target}
    return pyjm.ragged_matmul(*operands, offsets, **keywords), expected


def _ragged_depths(depths: list[int], target: pyjm.Target) -> Results:
    """NaN follows each sequence's columns of A, and fills the second one's rows of B."""
    offsets, depth_offsets = [0, 40, 40, 47, 180, 181], np.cumsum([0, *depths])
    a, b = _integers(2, offsets[-1], max(depths)), _integers(2, depth_offsets[-1], 70)
    b[:, depth_offsets[1] : depth_offsets[2]] = np.nan
    product = np.zeros((2, offsets[-1], 70))
    for (top, bottom), (first, end) in zip(pairwise(offsets), pairwise(depth_offsets), strict=True):
        a[:, top:bottom, end - first :] = np.nan
        product[:, top:bottom] = a[:, top:bottom, : end - first] @ b[:, first:end]
    keywords, expected = _epilogue(product)
    operands = _among_nans(a, target), _among_nans(b, target)
    keywords |= {"depth_offsets": depth_offsets, "target": target}
    return pyjm.ragged_matmul(*operands, offsets, **keywords), expected


def _tf32(target: pyjm.Target) -> Results:
    """Each operand lies just short of an integer, to which it rounds but does not truncate."""
    a, b = _integers(40, 37), _integers(37, 70)
    short_a, short_b = ((each * (1 - 2.0**-14)).astype(np.float32) for each in (a, b))
    return pyjm.matmul(short_a, short_b, precision="tf32", target=target), a @ b


def _narrow_tf32(target: pyjm.Target) -> Results:
    """A ragged B that is not packed, whose first part is narrower than a surface may be."""
    a, b = _integers(40, 37).astype(np.float32), _integers(37, 70).astype(np.float32)
    expected = np.vstack([np.pad(a[:9] @ b[:, :3], [(0, 0), (0, 64)]), a[9:] @ b[:, 3:]])
    how: dict[str, Any] = {"b_offsets": [0, 3, 70], "precision": "tf32", "target": target}
    return pyjm.ragged_matmul(a, b, [0, 9, 40], **how), expected


def _bytes(target: pyjm.Target) -> Results:
    """K ends within a word, and both types fill their ranges."""
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 256, (130, 67), np.uint8), rng.integers(-128, 128, (67, 70), np.int8)
    return pyjm.matmul(a, b, target=target), a.astype(np.int64) @ b.astype(np.int64)


PRODUCTS: dict[str, Callable[[pyjm.Target], Results]] = {
    "direct.packed": partial(_fused, _integers(2, 150, 71), _integers(2, 71, 300), packs_b=True),
    "direct.row_major": partial(_fused, _integers(70, 70), _integers(70, 150)),
    "direct.stored": _stored,
    # In these two, the sub-groups of a work-group split K among them.
    "direct.few_rows": partial(_fused, _integers(32, 530), _integers(530, 150)),
    "direct.few_cols": partial(_fused, _integers(150, 530), _integers(530, 7)),
    "direct.ragged": _ragged,
    # The first has both operands copied, and the second uses them in place.
    "direct.odd_depths": partial(_ragged_depths, [33, 3, 5, 71, 0]),
    "direct.even_depths": partial(_ragged_depths, [34, 3, 32, 70, 40]),
    "direct.tf32": _tf32,
    "direct.narrow_tf32": _narrow_tf32,
    "direct.bytes": _bytes,
    # Rows of under 64 bytes make no surface for 2D messages, and these are not worth padding.
    "staged.short": partial(_fused, _integers(70, 21), _integers(21, 150)),
    "staged.chunks": partial(_fused, _integers(70, 530), _integers(5, 530, 15)),
}

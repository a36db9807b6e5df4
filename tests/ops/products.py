"""Random products, checked against NumPy. The tests of every tuning share them."""

from itertools import pairwise

import numpy as np
from helpers import any_strides, exact_product, small_integers
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_array_equal

import pyjm

# Around the edges of tiles, register blocks and chunks.
SIDES = st.one_of(st.integers(0, 40), st.sampled_from([63, 64, 65, 96, 130, 257, 300, 530]))
FUSED = {"scale": 0.5, "mask_value": -np.inf}


def _operand(data, shape, dtype, target):
    values = small_integers(shape, dtype, seed=data.draw(st.integers(0, 9)))
    if data.draw(st.integers(0, 3)) == 0:
        return pyjm.asarray(values, target=target)
    return data.draw(any_strides(values))


def _maybe_packed(data, b, target):
    packs = b.ndim > 1 and b.dtype.itemsize < 4 and data.draw(st.integers(0, 3)) == 0
    return pyjm.pack(b, target=target) if packs else b


def _epilogue(data, shape, product):
    def spread():
        kept = shape[data.draw(st.integers(0, len(shape))) :]
        return tuple(data.draw(st.sampled_from([side, side, 1])) for side in kept)

    bias = data.draw(any_strides(small_integers(spread(), np.float32, seed=2)))
    share = data.draw(st.sampled_from([0, 0.01, 0.5, 1]))
    mask = data.draw(any_strides(np.asarray(np.random.default_rng(3).random(spread()) < share)))
    return FUSED | {"bias": bias, "mask": mask}, np.where(mask, 0.5 * product + bias, -np.inf)


def check_matmul(data, target, types, fused=False):
    m, n, k = (data.draw(SIDES) for _ in range(3))
    most_batch_axes = 3 if m * n * k < 40**3 else 0
    batches = hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=most_batch_axes, max_side=3)
    a_batch, b_batch = data.draw(batches).input_shapes
    a_shape = data.draw(st.sampled_from([(*a_batch, m, k)] * 7 + [(k,)]))
    b_shape = data.draw(st.sampled_from([(*b_batch, k, n)] * 7 + [(k,)]))
    a, b = _operand(data, a_shape, types[0], target), _operand(data, b_shape, types[1], target)
    expected, keywords = np.asarray(exact_product(a, b)), {}
    if fused:
        keywords, expected = _epilogue(data, expected.shape, expected)
    dtype = np.int32 if a.dtype.itemsize == 1 and not fused else np.float32
    if data.draw(st.booleans()):
        keywords["out"] = data.draw(any_strides(np.zeros(expected.shape, dtype), may_repeat=False))
    b = _maybe_packed(data, b, target)
    result = pyjm.matmul(a, b, precision="tf32", target=target, **keywords)
    assert_array_equal(np.asarray(result), expected.astype(dtype), strict=True)


def check_ragged(data, target, dtype):
    lengths = data.draw(st.lists(st.sampled_from([0, 1, 5, 6, 7, 33, 140]), max_size=6))
    offsets, k = np.cumsum([0, *lengths]), data.draw(SIDES)
    heads = data.draw(st.sampled_from([(), (2,), (2, 1, 2)]))
    b_heads = data.draw(st.sampled_from([heads, heads[-1:], ()]))
    a = _operand(data, (*heads, offsets[-1], k), dtype, target)
    keywords = {}
    if data.draw(st.booleans()):
        widths = [data.draw(st.sampled_from([0, 1, 15, 17, 70, 270])) for _ in lengths]
        keywords["b_offsets"] = b_offsets = np.cumsum([0, *widths]).tolist()
        b = _operand(data, (*b_heads, k, b_offsets[-1]), dtype, target)
        parts = [np.asarray(b)[..., start:end] for start, end in pairwise(b_offsets)]
        cols = max(widths, default=0)
    else:
        cols = data.draw(st.integers(0, 70))
        shared = data.draw(st.booleans())
        b = _operand(
            data, (k, cols) if shared else (*b_heads, len(lengths), k, cols), dtype, target
        )
        parts = [b if shared else b[..., i, :, :] for i in range(len(lengths))]

    product = np.full((*heads, offsets[-1], cols), -np.inf)
    for (start, end), part in zip(pairwise(offsets), parts, strict=True):
        product[..., start:end, : part.shape[-1]] = exact_product(a[..., start:end, :], part)
    epilogue, expected = _epilogue(data, product.shape, product)
    b = _maybe_packed(data, b, target)
    result = pyjm.ragged_matmul(a, b, offsets, target=target, **keywords, **epilogue)
    assert_array_equal(np.asarray(result), expected)


def check_long_sums(target):
    """Sums that pass 2^31, in a ragged and masked product of several register blocks each way."""
    rng, depth = np.random.default_rng(0), 40_000
    a, b = (rng.integers(230, 256, shape, np.uint8) for shape in ((19, depth), (depth, 70)))
    mask = np.arange(70) >= np.arange(19)[:, None] * 4
    product = exact_product(a, b)
    assert product.min() > 2**31
    how = {"scale": 0.5, "mask": mask, "mask_value": -1, "target": target}
    result = pyjm.ragged_matmul(a, b, [0, 1, 19], **how)
    assert_array_equal(result, np.where(mask, product.astype(np.float32) / 2, -1))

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
# It changes no result, and lets a test use the kernels that the fused tests have built.
NEUTRAL_EPILOGUE = {
    "scale": np.ones(1, np.float32),
    "bias": np.zeros(1, np.float32),
    "mask": True,
    "mask_value": 0,
}


def powers_of_two(shape):
    """As scales, they round nothing, and leave -inf as it is."""
    return np.asarray(2 ** np.random.default_rng(4).integers(0, 4, shape) / 2, np.float32)


def _operand(data, shape, dtype, target):
    return _placed(data, small_integers(shape, dtype, seed=data.draw(st.integers(0, 9))), target)


def _placed(data, values, target):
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

    scale = data.draw(any_strides(powers_of_two(spread() or (1,) * len(shape))))
    bias = data.draw(any_strides(small_integers(spread(), np.float32, seed=2)))
    share = data.draw(st.sampled_from([0, 0.01, 0.5, 1]))
    mask = data.draw(any_strides(np.asarray(np.random.default_rng(3).random(spread()) < share)))
    keywords = {"scale": scale, "bias": bias, "mask": mask, "mask_value": -np.inf}
    return keywords, np.where(mask, scale * product + bias, -np.inf)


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


def _device_view(data, values, target):
    """At any address and strides in device memory, where 2D messages may or may not reach it."""
    batch, rows, cols = values.shape
    # In bytes: a line is always legal, 16 only as a stride, and the others never.
    units = st.sampled_from([64, 64, 64, 16, 8, 4, 1])
    start, row_unit, batch_unit = (max(data.draw(units) // values.itemsize, 1) for _ in range(3))
    stride = -(-cols // row_unit) * row_unit + data.draw(st.integers(0, 1)) * row_unit
    step = -(-rows * stride // batch_unit) * batch_unit + batch_unit
    filler = 1 if values.dtype.kind in "iu" else np.nan
    # The memory ends with the last element, so that the simulator sees any read past it.
    memory = np.full(start + (batch - 1) * step + (rows - 1) * stride + cols, filler, values.dtype)
    in_bytes = [count * values.itemsize for count in (step, stride, 1)]
    np.lib.stride_tricks.as_strided(memory[start:], values.shape, in_bytes)[...] = values
    whole = pyjm.asarray(memory, target=target)._view
    return pyjm.Array(whole.as_strided(values.shape, (step, stride, 1), start))


def check_device_views(data, target, dtype):
    """Large enough for PVC's direct path, which must repack exactly the operands that need it."""
    m, n, k = (data.draw(st.integers(16, 140)) for _ in range(3))
    if data.draw(st.booleans()):
        n, k = n // 4 * 4, k // 4 * 4
    a, b = small_integers((2, m, k), dtype), small_integers((2, k, n), dtype, seed=1)
    how = {"precision": "tf32", "target": target}
    left, right = _device_view(data, a, target), _device_view(data, b, target)
    assert_array_equal(pyjm.matmul(left, right, **how), exact_product(a, b))

    cut = data.draw(st.integers(0, m))
    parts = [exact_product(a[0, :cut], b[0]), exact_product(a[0, cut:], b[1])]
    assert_array_equal(pyjm.ragged_matmul(left[0], right, [0, cut, m], **how), np.vstack(parts))

    edge = data.draw(st.integers(0, n))
    expected = np.zeros((2, m, max(edge, n - edge)))
    expected[:, :cut, :edge] = exact_product(a[:, :cut], b[..., :edge])
    expected[:, cut:, : n - edge] = exact_product(a[:, cut:], b[..., edge:])
    result = pyjm.ragged_matmul(left, right, [0, cut, m], b_offsets=[0, edge, n], **how)
    assert_array_equal(result, expected)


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
    keywords |= epilogue
    result = pyjm.ragged_matmul(a, b, offsets, precision="tf32", target=target, **keywords)
    assert_array_equal(np.asarray(result), expected)


def product_by_depths(a, b, offsets, depth_offsets):
    a, b = np.asarray(a), np.asarray(b)
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    product = np.zeros((*batch, a.shape[-2], b.shape[-1]))
    for rows, (first, end) in zip(pairwise(offsets), pairwise(depth_offsets), strict=True):
        own = slice(*rows)
        product[..., own, :] = exact_product(a[..., own, : end - first], b[..., first:end, :])
    return product


def check_ragged_depths(data, target, dtype):
    """NaN fills what a sequence leaves of its rows of A, and some sequences' rows of B."""
    # The direct route uses operands in place if each depth is whole words, and a line or more.
    choices = data.draw(st.sampled_from([[0, 1, 2, 7, 31, 33, 70, 530], [64, 68, 132]]))
    sequences = st.tuples(st.sampled_from([0, 1, 1, 5, 7, 33, 140]), st.sampled_from(choices))
    lengths, depths = np.array(data.draw(st.lists(sequences, max_size=6)), int).reshape(-1, 2).T
    offsets, depth_offsets = np.cumsum([0, *lengths]), np.cumsum([0, *depths])
    heads = data.draw(st.sampled_from([(), (2,), (2, 1, 2)]))
    b_heads = data.draw(st.sampled_from([heads, heads[-1:], ()]))
    width = depths.max(initial=0) + data.draw(st.sampled_from([0, 0, 1, 40]))
    cols = data.draw(st.sampled_from([1, 7, 16, 33, 64, 70]))

    a = small_integers((*heads, offsets[-1], width), dtype)
    b = small_integers((*b_heads, depth_offsets[-1], cols), dtype, seed=1)
    if a.itemsize > 1:
        a[..., np.arange(width) >= np.repeat(depths, lengths)[:, None]] = np.nan
        is_spoilt = np.arange(len(depths)) % 3 == data.draw(st.integers(0, 2))
        b[..., np.repeat(is_spoilt, depths), :] = np.nan
    a, b = _placed(data, a, target), _placed(data, b, target)
    product = product_by_depths(a, b, offsets, depth_offsets)
    keywords, expected = _epilogue(data, product.shape, product)
    keywords |= {"depth_offsets": depth_offsets, "precision": "tf32", "target": target}
    result = pyjm.ragged_matmul(a, _maybe_packed(data, b, target), offsets, **keywords)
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

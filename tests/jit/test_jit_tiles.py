"""Tiles compute inside a kernel as NumPy's arrays do, and the tile calls keep their meaning."""

import numpy as np
import pytest
from helpers import BF16, exact_product, small_integers
from modes import assert_modes_agree, results_of

import pyjm
from pyjm import joint_matrix_copy as copy
from pyjm import joint_matrix_fill as fill
from pyjm import joint_matrix_load as load
from pyjm import joint_matrix_mad as mad
from pyjm import joint_matrix_store as store

pytestmark = [pytest.mark.device, pytest.mark.native]


def expressions(x, n, rows, cols, keep):
    """Called on tiles in a kernel, and on NumPy's arrays for the reference."""
    reals = [
        np.where(keep & (rows >= cols), x * 2 - 1, -np.inf),
        np.exp(x - x.max(axis=1, keepdims=True)) / np.exp(x).sum(axis=1)[:, None],
        x % 0.75 + x // 0.75 + np.minimum(x, x.min(axis=0)) + x.sum() + x**2,
        np.tanh(x) + np.sqrt(abs(x)) + np.clip(x, -1, 0.5) + np.sign(x),
        (x.astype(np.float16) * 0.1).astype(np.float32),
        x * 0 + np.log(x + 2).max(axis=1, keepdims=True),  # NaN in some rows
    ]
    integers = [
        n // (cols - 3) + n % -5 + (n >> rows) - (n << 30),
        (n.astype(np.int8) * 9).astype(np.int32) + (x * 3).astype(np.int32),
        n * 0 + keep.sum(axis=0) + (n > 110).any(axis=1, keepdims=True) + n.max(),
    ]
    return reals, integers


in_kernel = pyjm.jit(expressions)


@pyjm.jit
def compute(x, n, mask, reals, integers):
    x = load(x, "accumulator", (8, 16))
    keep = load(mask, "accumulator", (8, 16), fallback=True)
    results = in_kernel(x, load(n, "accumulator", (8, 16)), *pyjm.coordinates(x), keep)
    for tiles, out in zip(results, (reals, integers), strict=True):
        for i, tile in enumerate(tiles):
            store(tile, out[i])


@pytest.mark.native_quick
def test_operators_ufuncs_and_reductions(target):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8, 16)).astype(np.float32)
    n = rng.integers(-120, 120, (8, 16), np.int32)
    mask = (rng.random((48, 8)) < 0.6)[::3].T
    outputs = np.zeros((6, 8, 16), np.float32), np.zeros((3, 8, 16), np.int32)
    *_, reals, integers = assert_modes_agree(
        compute, 1, x, n, mask, *outputs, target=target, rtol=1e-5
    )
    with np.errstate(all="ignore"):
        expected = expressions(x, n, *np.indices((8, 16), np.int32), mask)
    np.testing.assert_allclose(reals, expected[0], rtol=1e-5, atol=1e-5)
    np.testing.assert_array_equal(integers, expected[1])
    assert 0 < np.isnan(reals[5, :, 0]).sum() < 8


@pyjm.jit
def accesses(a, b, transposed, buffer, out, corner):
    x = load(a, "a", (8, 32), row_index=4, col_index=32, checked=True, height=10)
    rows, cols = pyjm.coordinates(x)
    x = np.where(cols < 3 * rows + 5, x, x.max(axis=1, keepdims=True))  # two columns a lane
    total = fill(7, "accumulator", (8, 16), "int32", row_index=1, height=4, width=corner.shape[1])
    total = mad(x, load(b, "b", (32, 16), row_index=32, col_index=16), total)
    total = mad(x, load(transposed, "b", (32, 16), col_index=16) // 2, total)
    total += load(buffer, "accumulator", (8, 16), stride=32, row_index=1, layout="col_major")
    store(total, out, col_index=16)
    store(total, corner, checked=True, fallback=True)
    narrow = copy(load(out, "accumulator", (8, 16), col_index=16) % 100, use="a", dtype="bf16")
    ones = fill(1, "b", (16, 16), "bf16")
    product = mad(narrow, ones, fill(0, "accumulator", (8, 16), "fp32"))
    store(product.astype(np.int32), out)


def test_layouts_forms_and_uses(target):
    a, b = small_integers((12, 128), "int8"), small_integers((64, 32), "int8", seed=1)
    transposed = small_integers((32, 128), "int8", seed=2).T
    buffer = small_integers(17 * 32, "int32")
    out, memory = np.zeros((8, 32), np.int32), np.zeros((10, 9), np.int32)
    corner = memory[::-2, ::3]
    accesses[1](a, pyjm.pack(b, target=target), transposed, buffer, out, corner, target=target)

    x = np.zeros((8, 32), np.int8)
    x[:6] = a[4:10, 32:64]
    rows, cols = np.indices(x.shape)
    x = np.where(cols < 3 * rows + 5, x, x.max(axis=1, keepdims=True))
    total = exact_product(x, b[32:, 16:]) + exact_product(x, transposed[:32, 16:] // 2)
    total += buffer.reshape(17, 32)[1:, :8].T
    total[:3, :3] += 7
    np.testing.assert_array_equal(out[:, 16:], total)
    np.testing.assert_array_equal(out[:, 0], (total % 100).sum(axis=1))
    np.testing.assert_array_equal(corner, total[:5, :3])
    assert np.count_nonzero(memory) == np.count_nonzero(corner)


@pyjm.jit
def in_a_loop(x, out, trips, use, shape_name, dtype):
    shape = SHAPES[shape_name]
    tile = load(x, use, shape, dtype=dtype)
    for _ in range(trips):
        rows, cols = pyjm.coordinates(tile)
        tile = (tile.min(axis=1, keepdims=True) + tile + (rows == cols)).astype(tile.dtype)
    store(tile - tile.sum(axis=0).astype(tile.dtype) * 0, out)


SHAPES = {"large": (32, 64), "row": (1, 64), "tf32": (8, 8), "short": (3, 16), "b": (16, 16)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("use", "shape", "element", "dtype"),
    [
        ("accumulator", "large", "fp32", np.float32),  # which large-accumulator-merge may spoil
        ("accumulator", "row", "fp16", np.float16),
        ("a", "tf32", "tf32", np.float32),  # fewer columns than lanes
        ("accumulator", "short", "int32", np.int32),
        ("b", "b", "bf16", BF16),
    ],
)
def test_tiles_of_other_shapes(target, use, shape, element, dtype):
    x = (np.abs(small_integers((32, 64), np.int32)) + 1).astype(dtype)
    _, out = results_of(in_a_loop, 1, x, np.zeros_like(x), 2, use, shape, element, target=target)
    rows, cols = SHAPES[shape]
    expected = x[:rows, :cols].astype(float)
    for _ in range(2):
        expected = expected.min(axis=1, keepdims=True) + expected + np.eye(rows, cols)
    np.testing.assert_array_equal(out[:rows, :cols].astype(float), expected)


@pyjm.jit
def two_sums(x, out, trips):
    a, b = fill(1, "a", (8, 16), "fp16"), fill(1, "b", (16, 16), "fp16")
    once = twice = load(x, "accumulator", (8, 16))
    for _ in range(trips):
        once, twice = mad(a, b, once), mad(a, b, mad(a, b, twice))
    store(once, out)
    store(twice, out, col_index=16)


@pytest.mark.native_quick
def test_two_accumulators_with_one_first_value(target):
    """Without `keep_apart`, this kernel meets loop-exit-copy on the virtual PVC."""
    x, out = np.ones((2, 8, 32), np.float32)
    pyjm.jit(two_sums, checks=False)[1](x, out, 3, target=target)
    np.testing.assert_array_equal(out, np.repeat([[49, 97]] * 8, 16, axis=1))


@pyjm.jit
def move(x, out):
    store(load(x, "accumulator", (8, 16), row_index=2), out, row_index=2)


def test_an_access_that_pvc_would_clip_is_right_and_warns(target):
    x, out = np.arange(200, dtype=np.float32).reshape(10, 20), np.zeros((10, 20), np.float32)
    with pytest.warns(pyjm.RestrictionWarning, match=r"clipping.*test_jit_tiles.py:\d+") as caught:
        move[1](x, out, target=target)
    assert caught[0].filename == __file__
    np.testing.assert_array_equal(out[2:, :16], x[2:, :16])


def test_outside_a_kernel_a_tile_is_as_it_was(target):
    pyjm.jit(move, interpret=True)[1](*np.ones((2, 10, 32), np.float32), target=target)
    tile = fill(2, "accumulator", (8, 16), "fp32", target=target)
    assert type(tile) is pyjm.Tile
    assert type(np.exp(tile)) is type(tile == 2) is np.ndarray

import numpy as np
import pytest
from helpers import BF16, any_strides, quick, small_integers
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.native
TILES = [("int8", "b", (32, 16)), quick(BF16, "a", (8, 16)), ("float32", "accumulator", (8, 16))]
ACCUMULATOR = ("accumulator", (8, 16))
ALREADY_COPIES = pytest.mark.not_native("a GPU copies host arrays anyway")
lenient = pytest.mark.filterwarnings("ignore::pyjm.RestrictionWarning")


@pytest.fixture(params=["as it is", pytest.param("copying", marks=ALREADY_COPIES)])
def target(target, request):
    """The CPU device uses host arrays in place. Like a GPU, the second target copies them."""
    if request.param == "copying":
        target = pyjm.Target(target.queue, target.arch, target.backend)
        target._shares_host_memory = False
    return target


@pytest.fixture
def tile(target):
    values = np.arange(1, 129, dtype=np.float32).reshape(8, 16)
    loaded = pyjm.joint_matrix_load(values, *ACCUMULATOR, target=target)
    assert_array_equal(loaded, values)  # a tile of zeros would hide every store
    return loaded


@pytest.mark.parametrize(("dtype", "use", "shape"), TILES)
@pytest.mark.parametrize("order", "CF")
def test_indices_into_a_matrix_are_logical(target, dtype, use, shape, order):
    matrix = np.asarray(small_integers((128, 192), dtype), order=order)
    cells = np.s_[68 : 68 + shape[0], 132 : 132 + shape[1]]
    tile = pyjm.joint_matrix_load(matrix, use, shape, row_index=68, col_index=132, target=target)
    assert_array_equal(np.asarray(tile), matrix[cells], strict=True)

    dest = np.asarray(small_integers(matrix.shape, dtype, seed=1), order=order)
    expected = dest.copy()
    expected[cells] = matrix[cells]
    pyjm.joint_matrix_store(tile, dest, row_index=68, col_index=132)
    assert_array_equal(dest, expected)


@pytest.mark.parametrize(("dtype", "use", "shape"), TILES)
@pytest.mark.parametrize("order", "CF")
@settings(max_examples=60)
@given(data=st.data())
def test_an_access_that_draws_no_warning_is_exact(target, dtype, use, shape, order, data):
    """Natively, this holds the warnings against what Intel's compiler does."""

    def words(least, most):
        return data.draw(st.integers(least, most)) * 4 // np.dtype(dtype).itemsize

    def matrix(memory):
        return memory[start : start + 48 * stride].reshape(48, stride).transpose(axes)

    axes = (0, 1) if order == "C" else (1, 0)
    stride, start = 4 * words(4, 14), words(0, 15)
    in_memory = words(0, 3), min(words(0, 40), stride - shape[axes[1]])
    row, col = (in_memory[axis] for axis in axes)
    at, cells = (
        {"row_index": row, "col_index": col},
        np.s_[row : row + shape[0], col : col + shape[1]],
    )
    source, dest = (small_integers(50 * stride, dtype, seed) for seed in (0, 1))
    expected = dest.copy()
    matrix(expected)[cells] = matrix(source)[cells]
    verdict = pyjm.check_array(matrix(source), use=use, shape=shape, **at)
    assume(verdict.ok and not verdict.warnings)
    tile = pyjm.joint_matrix_load(matrix(source), use, shape, target=target, **at)
    pyjm.joint_matrix_store(tile, matrix(dest), **at)
    assert_array_equal(tile, matrix(source)[cells])
    assert_array_equal(dest, expected)


@pytest.mark.native_quick
def test_a_packed_matrix_takes_logical_indices_and_its_buffer_storage_ones(target):
    b = small_integers((64, 64), "int8")
    packed = pyjm.pack(b, target=target)
    tile = pyjm.joint_matrix_load(packed, "b", (32, 16), row_index=16, col_index=3, target=target)
    assert_array_equal(tile, b[16:48, 3:19])

    buffer = np.zeros(16 * 256, np.int8)
    pyjm.joint_matrix_store(tile, buffer, row_index=4, col_index=12, stride=256, layout="packed")
    k, n = np.mgrid[16:48, 3:19]
    assert_array_equal(buffer[k // 4 * 256 + n * 4 + k % 4], b[16:48, 3:19])
    assert np.count_nonzero(buffer) == np.count_nonzero(b[16:48, 3:19])

    with pytest.raises(pyjm.RestrictionError, match="row_index 18 is not a multiple of 4"):
        pyjm.joint_matrix_load(packed, "b", (32, 16), row_index=18, target=target)


@pytest.mark.native_quick
@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize("row_index", [0, 260], ids=["at its start", "beyond 2^32 bytes"])
def test_a_stride_of_exactly_2_to_the_24_bytes(target, tile, on_device, row_index):
    shape = (row_index + 8, 2**22)
    matrix = pyjm.empty(shape, "fp32", target=target) if on_device else np.zeros(shape, np.float32)
    at = {"row_index": row_index, "col_index": 2**22 - 16}
    pyjm.joint_matrix_store(tile, matrix, **at)
    assert_array_equal(matrix[row_index:, -16:], tile)
    assert_array_equal(pyjm.joint_matrix_load(matrix, *ACCUMULATOR, target=target, **at), tile)


@pytest.mark.native_quick
@pytest.mark.forbidden_2d("the width is under 64 bytes")
@lenient
@settings(max_examples=60)
@given(
    st.integers(1, 90), st.integers(1, 90), st.integers(0, 200), st.integers(0, 200), st.booleans()
)
def test_checked_forms_stop_at_the_edge(target, height, width, row, col, on_device):
    row, col = row % (height + 12), col if col > 150 else col % width
    matrix = small_integers((96, 96), np.float32) + 9
    padded = np.zeros((300, 300), np.float32)
    padded[:height, :width] = matrix[:height, :width]
    at = {"row_index": row, "col_index": col, "checked": True, "height": height, "width": width}
    place = (lambda array: pyjm.asarray(array, target=target)) if on_device else np.copy

    tile = pyjm.joint_matrix_load(place(matrix), *ACCUMULATOR, target=target, **at)
    assert_array_equal(tile, padded[row : row + 8, col : col + 16])

    dest, expected = place(-matrix), -matrix
    expected[:height, :width][row : row + 8, col : col + 16] *= -1
    pyjm.joint_matrix_store(tile, dest, **at)
    assert_array_equal(dest, expected)


@pytest.mark.native_quick
@settings(max_examples=60)
@given(st.data())
def test_fallback_takes_any_strides(target, data):
    source = data.draw(any_strides(small_integers((11, 19), BF16)))
    at = {"row_index": 3, "col_index": 1, "fallback": True}
    tile = pyjm.joint_matrix_load(source, "a", (8, 16), target=target, **at)
    assert_array_equal(tile, source[3:, 1:17])

    dest = data.draw(any_strides(np.zeros((11, 19), BF16), may_repeat=False))
    pyjm.joint_matrix_store(tile, dest, **at)
    assert_array_equal(dest, np.pad(source[3:, 1:17], [(3, 0), (1, 2)]))


def test_fallback_on_device_views_odd_addresses_and_buffers(target):
    values = small_integers((20, 40), BF16)
    raw = np.zeros(values.nbytes + 1, np.uint8)[1:].view(BF16).reshape(values.shape)
    raw[...] = values
    load = {"use": "a", "shape": (8, 16), "fallback": True, "target": target}
    on_device = pyjm.asarray(values, target=target)
    assert_array_equal(
        pyjm.joint_matrix_load(on_device[::-2, ::2], **load), values[::-2, ::2][:8, :16]
    )
    assert_array_equal(pyjm.joint_matrix_load(raw, **load), values[:8, :16])
    windows = np.lib.stride_tricks.sliding_window_view(values.ravel(), 16)
    assert_array_equal(pyjm.joint_matrix_load(values.ravel(), stride=3, **load), windows[:24:3])


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("dest", "keywords", "error", "text"),
    [
        (np.zeros((8, 17), "f"), {}, pyjm.RestrictionError, "stride 17 × 4 bytes = 68"),
        (np.zeros((8, 16), "f"), {"row_index": 1}, pyjm.RestrictionError, "row_index 1 . 8 = 9"),
        (np.zeros((8, 16), "f"), {"col_index": -1}, pyjm.RestrictionError, "col_index -1"),
        (np.zeros((8, 16), "f"), {"row_index": 2**64}, pyjm.RestrictionError, "out of bounds"),
        (
            np.zeros((8, 16), "f"),
            {"col_index": 1, "fallback": True},
            pyjm.RestrictionError,
            "bounds",
        ),
        (np.zeros((8, 16), "f"), {"checked": True, "height": 9}, pyjm.RestrictionError, "height 9"),
        (np.zeros((8, 16), "f"), {"height": 8}, ValueError, "checked=True"),
        (np.zeros((8, 16), "f"), {"stride": 32}, ValueError, "contradict"),
        (np.zeros((8, 32), "f")[:, ::2], {}, pyjm.RestrictionError, "unit-stride"),
        (np.zeros(127, "f"), {"stride": 16}, pyjm.RestrictionError, "needs 128 elements"),
        (np.zeros(128, "f"), {"stride": 2**62, "fallback": True}, pyjm.RestrictionError, "bounds"),
        (np.zeros(128, "f"), {"stride": 8, "fallback": True}, pyjm.RestrictionError, "overlap"),
        (
            np.zeros(256, "f")[::-2],
            {"stride": 16, "fallback": True},
            pyjm.RestrictionError,
            "unit-",
        ),
        (np.zeros(128, "f"), {}, ValueError, "needs stride="),
        (np.zeros((1, 8, 16), "f"), {}, ValueError, r"shape \(1, 8, 16\)"),
        (np.zeros((8, 16), "i"), {}, TypeError, "dtype int32, but the tile is fp32"),
        (read_only(np.zeros((8, 16), "f")), {}, ValueError, "read-only"),
        (np.zeros((8, 16), "f"), {"target": "cpu"}, TypeError, "pyjm.Target"),
    ],
)
def test_a_bad_store_names_its_cause_and_writes_nothing(tile, dest, keywords, error, text):
    with pytest.raises(error, match=text):
        pyjm.joint_matrix_store(tile, dest, **keywords)
    assert not dest.any()


@pytest.mark.native_quick
def test_a_doubtful_access_runs_and_warns_at_the_callers_line(tile):
    dest = np.zeros((10, 20), np.float32)
    with pytest.warns(pyjm.RestrictionWarning, match="clipping") as caught:
        pyjm.joint_matrix_store(tile, dest, row_index=2)
    assert caught[0].filename == __file__
    assert_array_equal(dest[2:, :16], tile)


@pytest.mark.not_native("it is about the CPU device")
@pytest.mark.device
def test_a_bad_device_is_named():
    with pytest.raises(pyjm.DeviceError, match=r"'level_zero:gpu:99'.*opencl:cpu:0"):
        pyjm.Target("level_zero:gpu:99")
    with pytest.raises(TypeError, match="filter string"):
        pyjm.Target(0)
    with pytest.raises(pyjm.DeviceError, match="native back end cannot run"):
        pyjm.Target("cpu", arch="pvc", backend="native")

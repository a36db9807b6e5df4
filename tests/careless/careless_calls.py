"""A valid call of each public function, and what NumPy says of any call that it accepts.

A judge gets the result, and the arguments as they were before the call.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from helpers import BF16, small_integers
from numpy.testing import assert_allclose, assert_array_equal

import pyjm

_SIZES = {"bf16": 2, "fp32": 4}
_WRITE_FIRST = """
PYJM_KERNEL(1) k(float *x, const float *y, int add) {
  if (x != nullptr && pyjm::kernels::this_item().get_global_id(0) == 0)
    *x = add + (y != nullptr ? *y : 0);
}"""


@dataclass(repr=False)
class Call:
    function: Callable
    arguments: Callable[[], dict]
    judge: Callable


def is_modest_array(value):
    return isinstance(value, np.ndarray) and value.size < 1 << 20


def _wide(values):
    return np.asarray(values).astype(np.float64)


def _size(dtype):
    return _SIZES[dtype] if isinstance(dtype, str) else np.dtype(dtype).itemsize


def _checked(verdict, dtype, stride, address, **_):
    broken = {finding.rule for finding in verdict.errors}
    assert ("stride-multiple" in broken) == bool(int(stride) * _size(dtype) % 8)
    assert ("stride-max" in broken) == (int(stride) * _size(dtype) > 2**24)
    assert ("base-alignment" in broken) == bool(int(address) % max(_size(dtype), 4))


def _array_checked(verdict, array, **_):
    if array.size and (array.ctypes.data % 4 or max(array.strides[-2:]) % 8):
        assert not verdict.ok


def _model_checked(verdict, **_):
    assert [product.result.padded_size for product in verdict.products] == [48]


def _padded(stride, dtype, cols, **_):
    assert stride * _size(dtype) % 64 == 0
    assert 0 <= (stride - max(int(cols), 1)) * _size(dtype) < 64


def _targeted(target, **_):
    assert (target.arch, target.backend, target.device.is_cpu) == ("pvc", "portable", True)


def _allocated(array, shape, **_):
    assert array.shape == np.empty(shape, "V0").shape


def _packed(packed, b, **_):
    assert_array_equal(pyjm.unpack(packed), b)
    assert_array_equal(np.asarray(packed)[..., 0, :2], b[..., :2, 0])


def _split(result, axes, **_):
    found, x = result  # with its own strides, which a copy has lost
    axes = [int(axis) for axis in np.atleast_1d(axes)]
    assert found.shape == tuple(x.shape[axis] for axis in axes)
    assert found.strides == tuple(x.strides[axis] // max(x.itemsize, 1) for axis in axes)
    if is_modest_array(x) and x.size:
        inside = tuple(
            slice(1) if axis in np.mod(axes, x.ndim) else slice(None) for axis in range(x.ndim)
        )
        starts = [np.dot(index, x.strides) for index in np.ndindex(x[inside].shape)]
        assert_array_equal(found.offsets * x.itemsize, starts)


def _cells(memory, shape, row_index, col_index, stride, height, width, **_):
    """The index of each cell that an access touches, and its place in the tile."""
    for row, col in np.ndindex(*shape):
        at = row + int(row_index), col + int(col_index)
        limits = memory.shape if memory.ndim == 2 else (np.inf, np.inf)
        if at[0] < (height or limits[0]) and at[1] < (width or limits[1]):
            yield at if memory.ndim == 2 else at[0] * int(stride) + at[1], (row, col)


def _loaded(tile, src, **where):
    expected = np.zeros(tile.shape)
    for index, place in _cells(src, **where):
        expected[place] = src[index]
    assert_array_equal(tile, expected)


def _store(dest, **arguments):
    pyjm.joint_matrix_store(dest=dest, **arguments)
    return dest


def _stored(after, tile, dest, **where):
    for index, place in _cells(dest, tile.shape, **where):
        dest[index] = np.asarray(tile)[place]
    assert_array_equal(after, dest)


def _filled(tile, value, row_index, height, **_):
    inside = np.arange(8)[:, None] + int(row_index) < (height or np.inf)
    expected = np.where(inside, float(value), np.zeros((8, 16))).astype(tile.dtype)
    assert_array_equal(_wide(tile), _wide(expected))


def _converted(actual, expected):
    assert_allclose(_wide(actual), _wide(_wide(expected).astype(actual.dtype)), rtol=1e-6)


def _multiplied(result, a, b, **epilogue):
    _finished(result, _wide(a) @ _wide(b), **epilogue)


def _ragged(result, a, b, offsets, b_offsets, **epilogue):
    product = _wide(a) @ _wide(b)
    if b_offsets is None:
        _finished(result, product.reshape(result.shape), **epilogue)
        return
    expected, live = np.zeros(result.shape), np.zeros(result.shape, bool)
    for (top, bottom), (left, right) in zip(pairwise(offsets), pairwise(b_offsets), strict=True):
        expected[..., top:bottom, : right - left] = product[..., top:bottom, left:right]
        live[..., top:bottom, : right - left] = True
    mask = live if epilogue["mask"] is None else live & epilogue["mask"]
    _finished(result, expected, **epilogue | {"mask": mask})


def _ragged_in_depth(result, a, b, offsets, depth_offsets, **epilogue):
    assert isinstance(result, np.ndarray)
    if depth_offsets is None:
        _ragged(result, a, b, offsets, None, **epilogue)
        return
    parts = [
        _wide(a)[..., top:bottom, : end - first] @ _wide(b)[..., first:end, :]
        for (top, bottom), (first, end) in zip(
            pairwise(offsets), pairwise(depth_offsets), strict=True
        )
    ]
    _finished(result, np.concatenate(parts, axis=-2), **epilogue)


def _finished(result, product, scale, bias, mask, mask_value, **_):
    values = product * _wide(1 if scale is None else scale) + _wide(0 if bias is None else bias)
    _converted(result, values if mask is None else np.where(mask, values, float(mask_value or 0)))


def _running_sum(x, inclusive, init, axis=-1):
    first = np.full_like(np.take(x, [0], axis), init or 0)
    sums = np.cumsum(np.concatenate([first, x], axis), axis, x.dtype.newbyteorder("="))
    return np.delete(sums, 0 if inclusive else -1, axis)


def _scanned(result, x, axis, inclusive, init, **_):
    assert result.shape == x.shape
    if x.size:
        _converted(result, _running_sum(x, inclusive, init, int(axis)))


def _group_scanned(groups, x, inclusive, init, joint, **_):
    for values, ids, size in zip(groups.values, groups.global_ids, groups.sizes, strict=True):
        _converted(values[:size], _running_sum(x.ravel()[ids[:size]], inclusive, init))
    assert set(groups.global_ids.ravel()) - {-1} == set(range(x.size))


def _kernel_ran(after, global_range, x, y, add, **_):
    if x is not None and x.size and np.prod(global_range):
        assert after.flat[0] == np.float32(int(add) + (0 if y is None or not y.size else y.flat[0]))


@pyjm.jit
def _write_first(x, add):
    x[0] = add


def public_calls(target):
    on = {"target": target}
    acc = {"use": "accumulator", "shape": (8, 16)}
    judged = {"arch": "pvc", "row_index": 0, "col_index": 0, "checked": False} | acc
    gaps = {"operation": "load", "sub_group_size": 16}
    access = dict.fromkeys(("stride", "layout", "height", "width")) | on
    access |= {"row_index": 2, "col_index": 4, "checked": False, "fallback": False}
    summing = {"op": "plus", "inclusive": True, "init": None} | on

    def memory():
        return small_integers((16, 32), np.float32)

    def operand(shape=(4, 4), seed=0):
        return small_integers(shape, BF16, seed)

    def line(seed=0):
        return small_integers(16, np.float32, seed)

    def product():
        epilogue = {"scale": 2, "bias": memory()[0, :4].copy(), "mask": np.tri(4, dtype=bool)}
        result = {"mask_value": -1, "out": np.ones((4, 4), np.float32), "out_dtype": None}
        return {"a": operand(), "b": operand(seed=1), "precision": None} | epilogue | result | on

    def attention():
        given = {name: value for name, value in product().items() if name != "out"}
        offsets = {"offsets": np.array([0, 1, 4]), "depth_offsets": np.array([0, 3, 4])}
        return given | offsets | {"scale": memory()[:4, :1].copy(), "like": line()}

    def tile(values, use):
        return pyjm.joint_matrix_load(values, use, values.shape, fallback=True, **on)

    a, b = tile(operand((8, 16)), "a"), tile(operand((16, 16)), "b")
    c = tile(small_integers((8, 16), np.float32, seed=2), "accumulator")
    kernel = pyjm.Kernel(_WRITE_FIRST, "k")

    def launch(global_range, local_range, x, y, add, target):
        kernel(global_range, local_range, x, y, add, target=target)
        return x

    def launch_jit(grid, target):
        x = np.zeros(1, np.float32)
        _write_first[grid](x, 20, target=target)
        return x

    def stores(fallback):
        return lambda: {"tile": c, "dest": memory()} | access | {"fallback": fallback}

    def loads(fallback):
        return lambda: {"src": memory(), "dtype": None} | acc | access | {"fallback": fallback}

    numbers = {"dtype": "fp32", "stride": 32, "address": 0, "height": 9, "width": 32}
    fill = {"value": 1, "dtype": "fp32", "row_index": 0, "height": 4}
    groups = {"local_range": 8, "scope": "sub_group", "sub_group_size": 16, "joint": False}
    ranges = {"global_range": 16, "local_range": 1}
    return {
        "check": Call(
            pyjm.check, lambda: numbers | judged | gaps | {"layout": "row_major"}, _checked
        ),
        "check_array": Call(
            pyjm.check_array, lambda: {"array": memory()} | judged | gaps, _array_checked
        ),
        "check_model": Call(
            lambda model, arch: pyjm.check_model(model, torch.ones(8, 32), arch=arch),
            lambda: {"model": torch.nn.Linear(32, 33), "arch": "pvc"},
            _model_checked,
        ),
        "padded_stride": Call(
            pyjm.padded_stride, lambda: {"dtype": "bf16", "cols": 5, "arch": "pvc"}, _padded
        ),
        "Target": Call(
            pyjm.Target, lambda: {"device": "cpu", "arch": "pvc", "backend": "portable"}, _targeted
        ),
        "empty": Call(pyjm.empty, lambda: {"shape": (2, 3), "dtype": "bf16"} | on, _allocated),
        "asarray": Call(
            pyjm.asarray,
            lambda: {"array": memory()} | on,
            lambda copy, array, **_: assert_array_equal(copy, array),
        ),
        "pack": Call(pyjm.pack, lambda: {"b": operand()} | on, _packed),
        "unpack": Call(
            pyjm.unpack,
            lambda: {"packed": pyjm.pack(operand(), **on), "like": None} | on,
            lambda matrix, **_: assert_array_equal(matrix, operand()),
        ),
        "subarrays": Call(
            lambda x, axes: (pyjm.subarrays(x, axes), x), lambda: {"x": memory(), "axes": 1}, _split
        ),
        "joint_matrix_load": Call(pyjm.joint_matrix_load, loads(False), _loaded),
        "joint_matrix_load, fallback": Call(pyjm.joint_matrix_load, loads(True), _loaded),
        "joint_matrix_store": Call(_store, stores(False), _stored),
        "joint_matrix_store, fallback": Call(_store, stores(True), _stored),
        "joint_matrix_fill": Call(pyjm.joint_matrix_fill, lambda: fill | acc | on, _filled),
        "joint_matrix_mad": Call(
            pyjm.joint_matrix_mad,
            lambda: {"a": a, "b": b, "c": c, "dtype": None} | on,
            lambda d, **_: _converted(d, _wide(a) @ _wide(b) + _wide(c)),
        ),
        "joint_matrix_copy": Call(
            pyjm.joint_matrix_copy,
            lambda: {"tile": c, "use": None, "dtype": None} | on,
            lambda copy, **_: _converted(copy, c),
        ),
        "matmul": Call(pyjm.matmul, product, _multiplied),
        "ragged_matmul": Call(
            pyjm.ragged_matmul,
            lambda: product() | {"offsets": np.array([0, 1, 4]), "b_offsets": np.array([0, 0, 4])},
            _ragged,
        ),
        "ragged_matmul, depth_offsets": Call(pyjm.ragged_matmul, attention, _ragged_in_depth),
        "scan": Call(
            pyjm.scan, lambda: {"x": line(), "axis": 0, "out": line(1)} | summing, _scanned
        ),
        "group_scan": Call(
            pyjm.group_scan, lambda: {"x": line()} | groups | summing, _group_scanned
        ),
        "Kernel": Call(
            pyjm.Kernel,
            lambda: {
                "source": _WRITE_FIRST,
                "name": "k",
                "checks": True,
                "options": (),
                "ignore": ("bounds",),
            },
            lambda made, name, **_: assert_array_equal(f"Kernel {name}," in repr(made), True),
        ),
        "Kernel, called": Call(
            launch, lambda: ranges | {"x": line(), "y": line(1), "add": 20} | on, _kernel_ran
        ),
        "jit": Call(
            lambda function, **options: pyjm.jit(function, **options),
            lambda: {"function": _write_first, "checks": True, "interpret": False},
            lambda made, **_: assert_array_equal(callable(made), True),
        ),
        "jit, launched": Call(
            launch_jit,
            lambda: {"grid": 2} | on,
            lambda after, grid, **_: assert_array_equal(after[0] == 20, np.all(grid)),
        ),
        "LocalMemory": Call(
            pyjm.LocalMemory,
            lambda: {"nbytes": 64},
            lambda memory, nbytes: assert_array_equal(memory.nbytes, int(nbytes)),
        ),
        "Array, indexed": Call(
            lambda key: pyjm.asarray(memory(), **on)[key],
            lambda: {"key": 1},
            lambda part, key: assert_array_equal(part, memory()[key], strict=True),
        ),
    }

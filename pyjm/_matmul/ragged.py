"""pyjm.ragged_matmul."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import integers
from pyjm._arrays.copy import download
from pyjm._arrays.interop import as_view
from pyjm._arrays.packing import unpacked_copy
from pyjm._arrays.view import Shape, View, view_of_host
from pyjm._devices.target import Target
from pyjm._matmul.arguments import Arguments, batch_shape, require_same_depth
from pyjm._matmul.product import Product
from pyjm._matmul.routes import run_product
from pyjm._wording import digits


class _Division(NamedTuple):
    """How the sequences divide `b` among them."""

    batch: Shape  # the result's leading axes
    b_axes: Shape  # those of b, once it is broadcast
    cols: int  # N and K of the sequences that have the most
    depth: int
    col_offsets: View | None = None
    depth_offsets: View | None = None


def ragged_matmul(
    a: object,
    b: object,
    offsets: object,
    *,
    b_offsets: object = None,
    scale: object = None,
    bias: object = None,
    mask: object = None,
    mask_value: float | None = None,
    out: object = None,
    out_dtype: object = None,
    precision: str | None = None,
    target: Target | None = None,
    depth_offsets: object = None,
    like: object = None,
) -> Any:
    """`matmul` for sequences of different lengths, in one call.

    Sequence `i` is rows `offsets[i]:offsets[i + 1]` of `a`, which is (..., total rows, K). `b` is
    (..., sequences, K, N), or (K, N) for all. With `b_offsets` it is (..., K, total columns), the
    result is as wide as its longest sequence, and columns past a sequence's end hold `mask_value`.
    With `depth_offsets` it is (..., total depth, N), and a sequence uses as many of `a`'s first
    columns as it has rows of `b`.
    """
    if b_offsets is not None and depth_offsets is not None:
        raise TypeError(
            "b_offsets divide the columns of b among the sequences, and depth_offsets its rows. "
            "Pass only one of them."
        )
    given = Arguments(a, b, scale, bias, mask, mask_value, out, out_dtype, precision, like)
    a_shape, b_shape = given.a.shape, given.b_shape
    if len(a_shape) < 2 or len(b_shape) < 2:
        raise ValueError(f"shapes {a_shape} and {b_shape} must both have at least two axes.")
    if depth_offsets is None:
        require_same_depth(a_shape, b_shape)
    rows = a_shape[-2]
    row_offsets = _read_offsets("offsets", offsets, rows, "rows of a")
    count = len(row_offsets) - 1
    if b_offsets is not None:
        division = _by_columns(a_shape, b_shape, count, b_offsets)
    elif depth_offsets is not None:
        division = _by_rows(a_shape, b_shape, count, depth_offsets)
    else:
        division = _by_matrices(a_shape, b_shape, count)

    shape = (*division.batch, rows, division.cols)
    scales_view, bias_view, mask_view = given.spread(shape)
    result, target = given.output.open(shape, given.out_dtype, given.inputs, target)
    left, right, is_packed = given.a, given.b, given.b_is_packed
    if depth_offsets is not None:
        left = left.as_strided((*a_shape[:-1], division.depth), left.strides)
        if is_packed:  # two sequences may share a word
            right, is_packed = unpacked_copy(right, b_shape, target), False
    product = Product(
        left.broadcast_to((*division.batch, rows, division.depth)),
        right.broadcast_to((*division.b_axes, *right.shape[-2:])),
        scales_view,
        bias_view,
        mask_view,
        result,
        given.types,
        given.scale,
        given.mask_value,
        is_packed,
        view_of_host(row_offsets),
        division.col_offsets,
        division.depth_offsets,
    )
    run_product(product, target)
    return given.output.close()


def _by_matrices(a_shape: Shape, b_shape: Shape, count: int) -> _Division:
    if len(b_shape) > 2 and b_shape[-3] not in (1, count):
        raise ValueError(
            f"b has shape {b_shape}, so {b_shape[-3]} matrices, but offsets describe {count} "
            "sequences. b must be (..., sequences, K, N) or (K, N)."
        )
    batch = batch_shape(a_shape[:-2], b_shape[:-3])
    return _Division(batch, (*batch, count), b_shape[-1], a_shape[-1])


def _by_columns(a_shape: Shape, b_shape: Shape, count: int, b_offsets: object) -> _Division:
    offsets = _read_offsets("b_offsets", b_offsets, b_shape[-1], "columns of b")
    _require_count("b_offsets", offsets, count)
    batch = batch_shape(a_shape[:-2], b_shape[:-2])
    widest = int(np.diff(offsets).max(initial=0))
    return _Division(batch, batch, widest, a_shape[-1], col_offsets=view_of_host(offsets))


def _by_rows(a_shape: Shape, b_shape: Shape, count: int, depth_offsets: object) -> _Division:
    offsets = _read_offsets("depth_offsets", depth_offsets, b_shape[-2], "rows of b")
    _require_count("depth_offsets", offsets, count)
    depths = np.diff(offsets)
    if (deepest := int(depths.max(initial=0))) > a_shape[-1]:
        raise ValueError(
            f"depth_offsets give {deepest} rows of b to sequence {depths.argmax()}, but a has "
            f"only {a_shape[-1]} columns. a needs as many as the longest sequence has rows of b."
        )
    batch = batch_shape(a_shape[:-2], b_shape[:-2])
    return _Division(batch, batch, b_shape[-1], deepest, depth_offsets=view_of_host(offsets))


def _require_count(name: str, offsets: NDArray[np.int64], count: int) -> None:
    if len(offsets) - 1 != count:
        raise ValueError(
            f"{name} describe {len(offsets) - 1} sequences and offsets {count}. They must have "
            "the same length."
        )


def _read_offsets(name: str, offsets: object, total: int, counted: str) -> NDArray[np.int64]:
    """A copy that the caller cannot change, since the kernel's addresses depend on it."""
    if isinstance(offsets, list | tuple | range):
        values = np.array(integers(name, offsets), object)
    else:
        values = np.array(download(as_view(offsets, name)))
        if values.dtype.kind not in "iu":
            raise TypeError(f"{name} has dtype {values.dtype}, but must hold integers.")
    rule = f"{name} must rise from 0 to the {total} {counted}, as [0, *cumsum(lengths)] does."
    if values.ndim != 1 or values.size == 0:
        raise ValueError(f"{name} has shape {values.shape}. {rule}")
    if (falls := np.flatnonzero(values[1:] < values[:-1])).size:
        before, after = (digits(int(value)) for value in values[falls[0] :][:2])
        raise ValueError(
            f"{name} decrease from {before} to {after} at index {falls[0] + 1}. {rule}"
        )
    if (values[0], values[-1]) != (0, total):
        first, last = digits(int(values[0])), digits(int(values[-1]))
        raise ValueError(f"{name} run from {first} to {last}. {rule}")
    return values.astype(np.int64)

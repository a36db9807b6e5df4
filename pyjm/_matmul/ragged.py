"""pyjm.ragged_matmul."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arguments import integers
from pyjm._arrays.copy import download
from pyjm._arrays.interop import as_view
from pyjm._arrays.transfer import device_accessible
from pyjm._arrays.view import view_of_host
from pyjm._devices.target import Target
from pyjm._matmul.arguments import Arguments, batch_shape, require_same_depth
from pyjm._matmul.product import Product
from pyjm._matmul.routes import run_product
from pyjm._wording import digits


def ragged_matmul(
    a: object,
    b: object,
    offsets: object,
    *,
    b_offsets: object = None,
    scale: float | None = None,
    bias: object = None,
    mask: object = None,
    mask_value: float | None = None,
    out: object = None,
    out_dtype: object = None,
    precision: str | None = None,
    target: Target | None = None,
) -> Any:
    """`matmul` for sequences of different lengths, in one launch.

    Sequence `i` is rows `offsets[i]:offsets[i + 1]` of `a`, which is (..., total rows, K). `b` is
    (..., sequences, K, N), or (K, N) for all. With `b_offsets` it is (..., K, total columns), the
    result is as wide as its longest sequence, and columns past a sequence's end hold `mask_value`.
    """
    given = Arguments(a, b, scale, bias, mask, mask_value, out, out_dtype, precision)
    a_shape, b_shape = given.a.shape, given.b_shape
    if len(a_shape) < 2 or len(b_shape) < 2:
        raise ValueError(f"shapes {a_shape} and {b_shape} must both have at least two axes.")
    require_same_depth(a_shape, b_shape)
    row_offsets = _read_offsets("offsets", offsets, a_shape[-2], "rows of a")
    count = len(row_offsets) - 1

    col_offsets = None
    if b_offsets is None:
        if len(b_shape) > 2 and b_shape[-3] not in (1, count):
            raise ValueError(
                f"b has shape {b_shape}, so {b_shape[-3]} matrices, but offsets describe {count} "
                "sequences. b must be (..., sequences, K, N) or (K, N)."
            )
        batch, cols = batch_shape(a_shape[:-2], b_shape[:-3]), b_shape[-1]
        b_axes = (*batch, count)
    else:
        col_offsets = _read_offsets("b_offsets", b_offsets, b_shape[-1], "columns of b")
        if len(col_offsets) != len(row_offsets):
            raise ValueError(
                f"b_offsets describe {len(col_offsets) - 1} sequences and offsets {count}. They "
                "must have the same length."
            )
        b_axes = batch = batch_shape(a_shape[:-2], b_shape[:-2])
        cols = int(np.diff(col_offsets).max(initial=0))

    shape = (*batch, a_shape[-2], cols)
    bias_view, mask_view = given.spread(shape)
    result, target = given.output.open(shape, given.out_dtype, given.inputs, target)
    product = Product(
        given.a.broadcast_to((*batch, *a_shape[-2:])),
        given.b.broadcast_to((*b_axes, *given.b.shape[-2:])),
        bias_view,
        mask_view,
        result,
        given.types,
        given.scale,
        given.mask_value,
        given.b_is_packed,
        device_accessible(view_of_host(row_offsets), target),
        None if col_offsets is None else device_accessible(view_of_host(col_offsets), target),
    )
    run_product(product, target)
    return given.output.close()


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

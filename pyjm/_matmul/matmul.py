"""pyjm.matmul."""

from typing import Any

import numpy as np

from pyjm._arrays.view import View
from pyjm._devices.target import Target
from pyjm._matmul.arguments import Arguments, batch_shape, require_same_depth
from pyjm._matmul.product import Product
from pyjm._matmul.repeats import RepeatableCall
from pyjm._matmul.routes import run_product


def matmul(
    a: object,
    b: object,
    *,
    scale: object = None,
    bias: object = None,
    mask: object = None,
    mask_value: float | None = None,
    out: object = None,
    out_dtype: object = None,
    precision: str | None = None,
    target: Target | None = None,
    like: object = None,
) -> Any:
    """`where(mask, scale * (a @ b) + bias, mask_value)`, with NumPy's rules for shapes.

    bf16 and fp16 give float32. float32 needs `precision="tf32"`. 8-bit integers give int32, which
    wraps if K, `scale` or `bias` takes it out of range; with a real `out_dtype`, nothing wraps.
    Operands may have any strides, and `scale`, `bias` and `mask` broadcast against the result.
    Host arrays give a NumPy array, and device arrays a `pyjm.Array`. With `like`, the result has
    that array's library and device instead.
    """
    call = None
    if out is None and like is None:
        has_scales = type(scale) is np.ndarray and scale.ndim > 0
        arrays = (a, b, scale if has_scales else None, bias, mask)
        settings = (None if has_scales else scale, mask_value, out_dtype, precision, target)
        call = RepeatableCall(arrays, settings)
        if (repeated := call.repeat()) is not None:
            return repeated

    given = Arguments(a, b, scale, bias, mask, mask_value, out, out_dtype, precision, like)
    a_shape, b_shape = given.a.shape, given.b_shape
    if not a_shape or not b_shape:
        raise ValueError(
            f"shapes {a_shape} and {b_shape} include a scalar, but matmul needs vectors or "
            "matrices. A factor goes in scale."
        )
    require_same_depth(a_shape, b_shape)
    batch = batch_shape(a_shape[:-2], b_shape[:-2])
    shape = (*batch, *a_shape[-2:-1], *b_shape[-1:][: len(b_shape) - 1])

    def as_matrices(view: View) -> View:
        """Restores the axes that a vector takes from the result."""
        if len(a_shape) == 1:
            view = view.with_new_axis(len(batch))
        return view.with_new_axis(view.ndim) if len(b_shape) == 1 else view

    scales_view, bias_view, mask_view = (view and as_matrices(view) for view in given.spread(shape))
    result, target = given.output.open(shape, given.out_dtype, given.inputs, target)
    left = given.a.with_new_axis(0) if len(a_shape) == 1 else given.a
    right = given.b.with_new_axis(1) if len(b_shape) == 1 else given.b
    product = Product(
        left.broadcast_to((*batch, *left.shape[-2:])),
        right.broadcast_to((*batch, *right.shape[-2:])),
        scales_view,
        bias_view,
        mask_view,
        as_matrices(result),
        given.types,
        given.scale,
        given.mask_value,
        given.b_is_packed,
    )
    launch = run_product(product, target)
    if launch is not None and call is not None:
        call.remember(launch, shape, given.out_dtype)
    return given.output.close()

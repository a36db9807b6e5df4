"""Trying a variant's kernel on the CPU at hand, before any product relies on it.

A kernel may meet a CPU, or a driver, on which it has never run. These trials take a millisecond or
two, once for each kernel in a process.
"""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyjm._arrays.view import view_of_host
from pyjm._devices.loading import load_kernel
from pyjm._devices.target import Target
from pyjm._errors import CompileError
from pyjm._hardware.elements import ELEMENTS
from pyjm._matmul.product import Product, ProductTypes
from pyjm._matmul.vector.kernel import CHECKED_MADS, vector_source
from pyjm._matmul.vector.plan import Method
from pyjm._matmul.vector.prepared import addresses_of, prepare
from pyjm._matmul.vector.variants import Variant

# Between them, these results need every size of register block that a kernel has.
_TRIAL_SHAPES = ((1, 5), (2, 21), (3, 37), (7, 117))
_TRIAL_DEPTH = 71


@lru_cache(maxsize=256)
def is_sound(variant: Variant, method: Method, types: ProductTypes, target: Target) -> bool:
    """Warns if it is not. The product then goes to the next variant, or to the tile code."""
    try:
        if not _agrees_with_twin(variant, method, types, target):
            fault = "its instruction gives other results than plain C++."
        elif not all(_passes_trial(variant, method, types, target, *s) for s in _TRIAL_SHAPES):
            fault = "a trial product came out wrong."
        else:
            return True
    except CompileError as error:
        fault = str(error)
    warnings.warn(
        f"pyjm multiplies without its {variant.name} code on {target.device.name}, and so more "
        f"slowly: {fault}",
        RuntimeWarning,
        stacklevel=1,
    )
    return False


def _scattered(element: str, *shape: int) -> NDArray[Any]:
    """Bytes take every value. Reals are integers whose sums are exact in any order."""
    numbers = np.arange(np.prod(shape)).reshape(shape) ** 2 % 65521 % 256 - 128
    return numbers.astype(ELEMENTS[element].dtype)


def _agrees_with_twin(
    variant: Variant, method: Method, types: ProductTypes, target: Target
) -> bool:
    operands = _scattered(types.a, CHECKED_MADS, 2, variant.lanes, ELEMENTS[types.a].per_word)
    sums = np.arange(2 * variant.lanes, dtype=np.uint32)  # unequal unless the kernel runs
    kernel = load_kernel(vector_source(variant, method, types), "beside_twin", target.queue)
    kernel.launch(target.queue, [1], [1], [operands.ctypes.data, sums.ctypes.data])
    return np.array_equal(sums[: variant.lanes], sums[variant.lanes :])


def _passes_trial(
    variant: Variant, method: Method, types: ProductTypes, target: Target, rows: int, cols: int
) -> bool:
    """The instruction can be right and the code that the driver builds around it wrong."""
    a, b = _scattered(types.a, rows, _TRIAL_DEPTH), _scattered(types.b, _TRIAL_DEPTH, cols)
    if method == Method.SKINNY_BY_COLUMNS:
        b = np.asfortranarray(b)
    bias, mask = _scattered(types.bias or "int8", rows, cols), _scattered("int8", rows, cols) > -99
    out = np.ones((rows, cols), ELEMENTS[types.out].dtype)
    # A real scale keeps the sums within fp16's range. As a power of two, it rounds nothing.
    scale = np.array(3 if types.math == "int32" else 1 / 128, ELEMENTS[types.math].dtype)
    scales = np.arange(rows * cols).reshape(rows, cols) % 3 + 1
    scales = scales.astype(ELEMENTS[types.scales or "int8"].dtype)
    product = Product(
        view_of_host(a),
        view_of_host(b),
        view_of_host(scales) if types.scales else None,
        view_of_host(bias) if types.bias else None,
        view_of_host(mask) if types.has_mask else None,
        view_of_host(out),
        types,
        scale.tobytes(),
        mask_value=b"",  # 0
        b_is_packed=False,
    )
    prepare(product, method, variant, target).run(*addresses_of(product))

    factor = scales.astype(np.float64) if types.scales else float(scale)
    expected = factor * (a.astype(np.int64) @ b.astype(np.int64))
    if types.bias:
        expected += bias.astype(np.int64)
    if types.has_mask:
        expected *= mask
    with np.errstate(over="ignore"):  # `scales` can take a sum past fp16's range
        return np.array_equal(out, expected.astype(scale.dtype).astype(out.dtype))

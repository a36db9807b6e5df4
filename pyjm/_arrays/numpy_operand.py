"""pyjm's arrays in NumPy's ufuncs and operators, which take them as host arrays, and in `@`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import pyjm  # products lie above arrays, so an operator calls them by their public names
from pyjm._hardware.elements import longest_int32_sum


class NumPyOperand:
    """Left to itself, NumPy's `@` would sum 8-bit products in 8 bits, and read packed memory."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        written = (*keywords.get("out", ()), *(inputs[:1] if method == "at" else ()))
        if any(isinstance(each, NumPyOperand) for each in written):
            return NotImplemented  # NumPy would write to a copy
        if ufunc is np.matmul and method == "__call__":
            return _numpy_product(*inputs, **keywords)
        keywords = {name: _on_host(value) for name, value in keywords.items()}
        return getattr(ufunc, method)(*map(_on_host, inputs), **keywords)


class MatmulOperand(NumPyOperand):
    """`Array` and `Packed`."""

    def __matmul__(self, other: object) -> Any:
        if isinstance(other, MatmulOperand):
            return pyjm.matmul(self, other)
        return NotImplemented  # an ndarray then calls `__array_ufunc__`


def _on_host(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, NumPyOperand) else value


def _numpy_product(a: Any, b: Any, **keywords: Any) -> Any:
    """NumPy's result, in NumPy's type except where that cannot hold an 8-bit sum."""
    if isinstance(a, pyjm.Packed):
        a = pyjm.unpack(a)
    if not keywords and _suits_matmul(a, b):
        # Of the types that come here, only float16 has a product of its own in NumPy.
        out_dtype = np.float16 if a.dtype == np.float16 else None
        return np.asarray(pyjm.matmul(a, b, out_dtype=out_dtype))[()]
    if isinstance(b, pyjm.Packed):
        b = pyjm.unpack(b)
    a, b = _on_host(a), _on_host(b)
    names_a_type = keywords.get("dtype") is not None or "signature" in keywords
    if names_a_type or not _is_byte_product(a, b):
        return np.matmul(a, b, **keywords)
    return _widened_product(a, b, keywords)


def _suits_matmul(a: Any, b: Any) -> bool:
    one_of_each = np.ndarray in (type(a), type(b)) and any(
        isinstance(each, MatmulOperand) for each in (a, b)
    )
    if not (one_of_each and a.shape and b.shape):
        return False
    if {a.dtype.name, b.dtype.name} <= {"int8", "uint8"}:
        return bool(a.shape[-1] <= longest_int32_sum(a.dtype, b.dtype))
    return a.dtype == b.dtype and a.dtype.name in ("bfloat16", "float16")


def _is_byte_product(a: object, b: object) -> bool:
    """A product of two bool arrays is a logical one, which cannot wrap."""
    if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.ndim):
        return False
    names = {a.dtype.name, b.dtype.name}
    return names <= {"int8", "uint8", "bool"} and names != {"bool"}


def _widened_product(a: NDArray[Any], b: NDArray[Any], keywords: dict[str, Any]) -> Any:
    depth = max(a.shape) if "axes" in keywords else a.shape[-1]  # then any axis may be the sum's
    wide = np.int32 if depth <= longest_int32_sum(a.dtype, b.dtype) else np.int64
    keywords = keywords | {"dtype": wide}
    (out,) = keywords.get("out", (None,))
    if isinstance(out, np.ndarray) and out.dtype.kind in "iu":  # as in `a @= b`
        exact = np.empty(out.shape, wide)
        keywords["out"] = exact
        np.matmul(a, b, **keywords)
        if (lost := exact[exact != exact.astype(out.dtype)]).size:
            raise OverflowError(
                f"the product holds {lost[0]}, which out's {out.dtype} cannot. Write c = a @ b, "
                f"which gives {exact.dtype}."
            )
        out[...] = exact
        return out
    return np.matmul(a, b, **keywords)

"""What matmul and ragged_matmul share: their operands' types, their epilogue and their result."""

import numbers
from typing import Any

import numpy as np

from pyjm._arrays.casts import advise_cast, is_integer_type
from pyjm._arrays.interop import as_view, is_array
from pyjm._arrays.output import Output
from pyjm._arrays.packed import Packed, storage_view
from pyjm._arrays.scalars import scalar
from pyjm._arrays.view import View, view_of_host
from pyjm._hardware.elements import ELEMENTS, dtype_of, longest_int32_sum
from pyjm._matmul.operand_types import Operand, operand_types
from pyjm._matmul.product import ProductTypes
from pyjm._wording import shown

_NAMES = {e.dtype: e.name for e in ELEMENTS.values() if e.name not in ("tf32", "fp64")}
_INTEGERS = ("int8", "uint8", "int32")


class Arguments:
    """The arguments of a product, read and checked as far as their shapes play no part."""

    def __init__(
        self,
        a: object,
        b: object,
        scale: object,
        bias: object,
        mask: object,
        mask_value: object,
        out: object,
        out_dtype: object,
        precision: object,
        like: object,
    ) -> None:
        if isinstance(a, Packed):
            raise TypeError("a is packed, but only b can be. Pass pyjm.unpack(a).")
        self.a = as_view(a, "a")
        self.b_is_packed = isinstance(b, Packed)
        self.b = storage_view(b) if isinstance(b, Packed) else as_view(b, "b")
        self.b_shape = b.shape if isinstance(b, Packed) else self.b.shape
        self.mask = _mask(mask, mask_value)
        self.output = Output(out, like)

        a_type, b_type = operand_types(
            Operand("a", a, self.a.dtype), Operand("b", b, self.b.dtype), precision
        )
        asked = self.output.dtype if out_dtype is None else _asked_dtype(out_dtype)
        # A real result takes its scale and bias as reals, so that they cannot wrap.
        is_exact = a_type in _INTEGERS and (asked is None or asked.kind in "iu")
        self.scales = None if scale is None or _is_number(scale) else _numbers("scale", scale)
        scales_type = None if self.scales is None else _NAMES[self.scales.dtype]
        is_exact = is_exact and (scale is None or _is_integer(scale) or scales_type in _INTEGERS)
        self.bias = _bias(bias, is_exact)
        bias_type = None if self.bias is None else _NAMES[self.bias.dtype]
        math = "int32" if is_exact and bias_type in (None, *_INTEGERS) else "fp32"
        self.out_dtype = _out_dtype(asked, math)
        if math == "int32" and isinstance(mask_value, float) and not mask_value.is_integer():
            raise ValueError(
                f"mask_value {mask_value} is no int32, which is the result's type. Give a whole "
                'number, or out_dtype="fp32".'
            )
        # An int32 result wraps as NumPy's does, but a real one has room for the whole sum.
        depth = self.a.shape[-1] if self.a.shape else 0
        is_wide = (
            a_type in _INTEGERS
            and math == "fp32"
            and depth > longest_int32_sum(self.a.dtype, self.b.dtype)
        )
        out_type, has_mask = _NAMES[self.out_dtype], self.mask is not None
        self.types = ProductTypes(
            a_type, b_type, math, out_type, bias_type, has_mask, is_wide, scales_type
        )
        self.scale = _scalar_bytes("scale", None if scales_type else scale, 1, ELEMENTS[math].dtype)
        self.mask_value = _scalar_bytes("mask_value", mask_value, 0, self.out_dtype)

    @property
    def inputs(self) -> dict[str, View]:
        named = {"a": self.a, "b": self.b} | self._epilogue
        return {name: view for name, view in named.items() if view is not None}

    @property
    def _epilogue(self) -> dict[str, View | None]:
        return {"scale": self.scales, "bias": self.bias, "mask": self.mask}

    def spread(self, shape: tuple[int, ...]) -> list[View | None]:
        """The arrays of scale, bias and mask, broadcast against the result."""
        return [view and view.broadcast_to(shape, name) for name, view in self._epilogue.items()]


def require_same_depth(a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> None:
    depth = b_shape[-2] if len(b_shape) > 1 else b_shape[0]
    if a_shape[-1] != depth:
        raise ValueError(
            f"shapes {a_shape} and {b_shape} do not fit: a has {a_shape[-1]} columns and b has "
            f"{depth} rows. They must be (..., M, K) and (..., K, N)."
        )


def batch_shape(a_axes: tuple[int, ...], b_axes: tuple[int, ...]) -> tuple[int, ...]:
    if a_axes == b_axes:
        return a_axes
    try:
        return np.broadcast_shapes(a_axes, b_axes)
    except ValueError:
        raise ValueError(
            f"the leading axes of a, {a_axes}, and of b, {b_axes}, do not broadcast. Counting from "
            "the right, each pair must be equal, or one of them 1."
        ) from None


def _scalar_bytes(name: str, value: object, default: int, dtype: np.dtype[Any]) -> bytes:
    number = np.array(default, dtype) if value is None else scalar(name, value, dtype)
    return number.tobytes()


def _is_number(value: object) -> bool:
    if isinstance(value, np.generic | np.ndarray):
        return value.ndim == 0
    return isinstance(value, numbers.Real)


def _is_integer(number: object) -> bool:
    if isinstance(number, np.generic | np.ndarray):
        return number.dtype.kind in "biu"
    return isinstance(number, numbers.Integral)


def _bias(bias: object, is_exact: bool) -> View | None:
    if bias is None:
        return None
    if isinstance(bias, numbers.Real | np.generic):
        dtype = ELEMENTS["int32" if is_exact and _is_integer(bias) else "fp32"].dtype
        return view_of_host(scalar("bias", bias, dtype))
    return _numbers("bias", bias)


def _numbers(name: str, array: object) -> View:
    """A scale or a bias that is no single number."""
    if not is_array(array):
        raise TypeError(
            f"{name} must be a real number, or a NumPy, dpnp, PyTorch or pyjm array, not "
            f"{shown(array)}. Convert a list with numpy.asarray."
        )
    view = as_view(array, name)
    if view.dtype not in _NAMES:
        element = "int32" if is_integer_type(view.dtype) else "fp32"
        raise TypeError(
            f"{name} has dtype {view.dtype}, but must be one of {', '.join(map(str, _NAMES))}. "
            + advise_cast(name, array, view.dtype, [element], element)
        )
    return view


def _mask(mask: object, mask_value: object) -> View | None:
    if mask is None:
        return None
    view = as_view(np.asarray(mask) if isinstance(mask, bool | np.bool_) else mask, "mask")
    if view.dtype.kind != "b":
        raise TypeError(
            f"mask has dtype {view.dtype}, but must be boolean, with True for what is kept. Pass "
            "mask != 0; an additive mask goes in bias."
        )
    if mask_value is None:
        raise ValueError("mask needs a mask_value for the cells it drops: -inf before a softmax.")
    return view


def _asked_dtype(out_dtype: object) -> np.dtype[Any]:
    if isinstance(out_dtype, str) and "tf32" in out_dtype.lower():
        raise ValueError('out_dtype cannot be tf32: only operands are rounded to it. Use "fp32".')
    return dtype_of(out_dtype)


def _out_dtype(asked: np.dtype[Any] | None, math: str) -> np.dtype[Any]:
    dtype = ELEMENTS[math].dtype if asked is None else asked
    allowed = dict.fromkeys((math, "fp32", "bf16", "fp16"))
    if _NAMES.get(dtype) not in allowed:
        raise TypeError(
            f"the result cannot have dtype {dtype}: this product is computed in {math}. Use one of "
            f"{', '.join(allowed)} for out and out_dtype."
        )
    return dtype

"""Which of PyTorch's operators are products, and how their matrices lie in memory."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyjm._arrays.view import Shape, dense_strides


class Strided(NamedTuple):
    """A tensor without its values. Strides and the offset into its storage count elements."""

    dtype: str
    shape: Shape
    strides: Shape
    offset: int = 0

    @classmethod
    def of(cls, tensor: Any) -> "Strided":
        dtype = str(tensor.dtype).removeprefix("torch.")
        return cls(dtype, tuple(tensor.shape), tensor.stride(), tensor.storage_offset())

    @classmethod
    def dense(cls, dtype: str, shape: Shape) -> "Strided":
        return cls(dtype, shape, dense_strides(shape))

    def transposed(self) -> "Strided":
        """The last two axes are swapped. A vector stays as it is."""
        shape, strides = ((*each[:-2], *each[:-3:-1]) for each in (self.shape, self.strides))
        return self._replace(shape=shape, strides=strides)

    def as_rows(self) -> "Strided":
        """The last axis becomes a matrix of one row."""
        *batch, length = self.shape
        *batch_strides, step = self.strides
        return self._replace(shape=(*batch, 1, length), strides=(*batch_strides, length, step))


class Multiplication(NamedTuple):
    """`result = a @ b`, where each is a matrix or a batch of them."""

    operation: str
    a: Strided
    b: Strided
    result: Strided


Reader = Callable[[str, Sequence[Any], Any], list[Multiplication]]


def _matmul(name: str, a: Strided, b: Strided, result: Strided) -> Multiplication:
    """As in `torch.matmul`, a vector on the left is a row, and one on the right is a column."""
    if not result.shape:
        result = result._replace(shape=(1,), strides=(1,))
    if len(b.shape) == 1:
        b, result = b.as_rows().transposed(), result.as_rows().transposed()
    elif len(a.shape) == 1:
        result = result.as_rows()
    return Multiplication(name, a.as_rows() if len(a.shape) == 1 else a, b, result)


def _product(name: str, arguments: Sequence[Any], result: Any) -> list[Multiplication]:
    return [_matmul(name, *map(Strided.of, (*arguments[:2], result)))]


def _added_product(name: str, arguments: Sequence[Any], result: Any) -> list[Multiplication]:
    return _product(name, arguments[1:], result)


def _linear(name: str, arguments: Sequence[Any], result: Any) -> list[Multiplication]:
    x, weight = map(Strided.of, arguments[:2])
    return [_matmul(name, x, weight.transposed(), Strided.of(result))]


def _attention(name: str, arguments: Sequence[Any], result: Any) -> list[Multiplication]:
    """The scores and the output are taken to be dense, so that no back end changes the verdict."""
    query, key, value = map(Strided.of, arguments[:3])
    *heads_and_queries, _ = (result[0] if isinstance(result, tuple) else result).shape
    scores = Strided.dense(query.dtype, (*heads_and_queries, key.shape[-2]))
    output = Strided.dense(query.dtype, (*heads_and_queries, value.shape[-1]))
    return [
        Multiplication("attention scores", query, key.transposed(), scores),
        Multiplication("attention output", scores, value, output),
    ]


# Whatever PyTorch composes of these, such as einsum or tensordot, is judged by its parts.
_OPERATORS: dict[Reader, str] = {
    _product: """
        matmul mm bmm mv dot vdot _int_mm _scaled_mm _scaled_mm_v2
        _grouped_mm _scaled_grouped_mm _scaled_grouped_mm_v2""",
    _added_product: "addmm addmm_ addmv addmv_ addbmm addbmm_ baddbmm baddbmm_ _addmm_activation",
    _linear: "linear _weight_int8pack_mm",
    _attention: """
        scaled_dot_product_attention flex_attention _scaled_dot_product_attention_math
        _scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu
        _scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention
        _scaled_dot_product_fused_attention_overrideable""",
}
READERS = {name: reader for reader, names in _OPERATORS.items() for name in names.split()}

_CONVOLUTION = re.compile(r"conv(\dd|olution|_)")
_RECURRENCE = re.compile(r"(lstm|gru|rnn|rnn_tanh|rnn_relu|rnn_layer)$")
_OTHER_PRODUCT = re.compile(
    r"(mm|matmul|linear|attention|transformer|cdist|euclidean_dist|matrix_exp)(_|$)"
)
_INTERPOLATION = re.compile("_?upsample")  # which is linear, bilinear or trilinear
_WITHOUT_PRODUCTS = ("prim", "prims", "profiler", "c10d", "_c10d_functional")


def why_never_judged(name: str) -> str | None:
    """For layers that PyTorch composes of products on one device, and not on another."""
    if _CONVOLUTION.search(name):
        return "a convolution's matrices depend on its algorithm"
    if _RECURRENCE.search(name):
        return "a recurrent layer's matrices depend on its algorithm"
    return None


def may_hide_products(namespace: str, name: str) -> bool:
    """For an operator that has no reader, and is not composed of others."""
    if namespace == "aten":
        return bool(_OTHER_PRODUCT.search(name)) and not _INTERPOLATION.match(name)
    return namespace not in _WITHOUT_PRODUCTS


def why_no_tiles(multiplication: Multiplication) -> str | None:
    """Why no kernel would give this product to a matrix engine, if none would."""
    _, a, b, _ = multiplication
    if 0 in (*a.shape, *b.shape):
        return "it has no elements"
    if a.shape[-1] == 1:
        return "an outer product sums nothing, so it needs no tiles"
    if a.shape[-2] == b.shape[-1] == 1:
        return "a dot product of two vectors needs no tiles"
    return None

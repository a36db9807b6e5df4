"""The work that a call asks for, once its arguments have been checked."""

from typing import NamedTuple

from pyjm._arrays.view import View
from pyjm._hardware.elements import ELEMENTS


class ProductTypes(NamedTuple):
    """Element names. `a` and `b` are tf32 where float32 is to be rounded."""

    a: str
    b: str
    math: str  # in which scale and bias apply
    out: str
    bias: str | None = None
    has_mask: bool = False
    has_wide_total: bool = False  # the int32 sums of the chunks of K are added up in 64 bits
    scales: str | None = None  # if the scale is an array

    @property
    def sum(self) -> str:
        return "int32" if ELEMENTS[self.a].size == 1 else "fp32"


class Product(NamedTuple):
    """A batch of products whose views all have the result's leading axes."""

    a: View
    b: View
    scales: View | None
    bias: View | None
    mask: View | None
    out: View
    types: ProductTypes
    scale: bytes  # of the type `math`, and unused if there are `scales`
    mask_value: bytes  # of the type `out`
    b_is_packed: bool
    # The tables of a ragged batch, on the host. With the first alone, b has one more leading axis,
    # for the sequences. The others divide b's columns or its rows among them instead.
    row_offsets: View | None = None
    col_offsets: View | None = None
    depth_offsets: View | None = None
    a_is_packed: bool = False  # only in the transpose of a product whose B was

    @property
    def arrays(self) -> tuple[View | None, ...]:
        """In the order in which the kernels' arguments have them."""
        return self.a, self.b, self.scales, self.bias, self.mask, self.out

    @property
    def depth(self) -> int:
        """K, or the longest sequence's. The view of a packed operand counts words instead."""
        return self.b.shape[-2] if self.a_is_packed else self.a.shape[-1]

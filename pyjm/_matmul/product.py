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

    @property
    def sum(self) -> str:
        return "int32" if ELEMENTS[self.a].size == 1 else "fp32"


class Product(NamedTuple):
    """A batch of products whose views all have the result's leading axes."""

    a: View
    b: View
    bias: View | None
    mask: View | None
    out: View
    types: ProductTypes
    scale: bytes  # of the type `math`
    mask_value: bytes  # of the type `out`
    b_is_packed: bool
    row_offsets: View | None = None  # then b has one more leading axis: the sequences
    col_offsets: View | None = None  # then it has not
    a_is_packed: bool = False  # only in the transpose of a product whose B was

    @property
    def depth(self) -> int:
        """K. The view of a packed operand counts words instead."""
        return self.b.shape[-2] if self.a_is_packed else self.a.shape[-1]

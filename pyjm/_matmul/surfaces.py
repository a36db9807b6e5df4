"""Operands for hardware with 2D block IO: used in place if they are legal, else repacked."""

import numpy as np

from pyjm import _cxx_rules
from pyjm._arithmetic import round_up
from pyjm._arrays.array import Array
from pyjm._arrays.copy import copy
from pyjm._arrays.creation import allocate_padded
from pyjm._arrays.interop import as_view
from pyjm._arrays.packing import packed_copy
from pyjm._arrays.transfer import device_accessible
from pyjm._arrays.view import View, view_of_host
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.elements import ELEMENTS, Element
from pyjm._matmul.product import Product
from pyjm._rules.access import Access
from pyjm._rules.judge import judge

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES
# A row-major B costs a transforming load at each read, and packing it costs one pass. Up to
# this many rows of A, only one work-group reads each part of B.
_MOST_ROWS_FOR_UNPACKED_B = 128


def with_legal_operands(product: Product, target: Target) -> Product | None:
    """The product with operands that 2D loads can read, or None if it is better staged."""
    element = ELEMENTS[product.types.a]
    a, b = (view.without_repeats(view.ndim - 2) for view in (product.a, product.b))
    is_ragged = product.row_offsets is not None
    if not _is_worth_a_surface(a, element) or not (
        product.b_is_packed or _is_worth_a_surface(b, element, packed=element.per_word > 1)
    ):
        return None
    a = device_accessible(a, target)
    b = (
        _padded_copy(b, element, target)
        if _is_host_packed(product)
        else device_accessible(b, target)
    )

    packs_b = product.b_is_packed
    if packs_b and not _is_legal(_whole_lines(b, element), element, target, whole_lines=True):
        return None
    if not packs_b:
        few_rows = a.shape[-2] <= _MOST_ROWS_FOR_UNPACKED_B or element.per_word == 1
        if not (few_rows and product.col_offsets is None and _is_legal(b, element, target)):
            packs_b = element.per_word > 1
            b = packed_copy(b, target) if packs_b else _padded_copy(b, element, target)
    if not _is_legal(a, element, target, whole_lines=is_ragged):
        a = _padded_copy(a, element, target)
    return product._replace(
        a=a.broadcast_to(product.a.shape),
        b=b.broadcast_to((*product.b.shape[:-2], *b.shape[-2:])),
        b_is_packed=packs_b,
    )


def _is_host_packed(product: Product) -> bool:
    """Then it has to be uploaded anyway, and arrives with its rows aligned and still packed."""
    return product.b_is_packed and product.b.queue is None


def _is_worth_a_surface(view: View, element: Element, packed: bool = False) -> bool:
    """Not if a legal copy is impossible, or would be mostly padding or repeats."""
    rows, cols = view.shape[-2:]
    row_bytes = cols * (4 if packed else element.size)
    return (
        _LINE <= row_bytes <= _cxx_rules.MAX_STRIDE_BYTES
        and 0 < rows <= _cxx_rules.MAX_SURFACE_HEIGHT
        and view.without_repeats().shape == view.shape
    )


def _is_legal(view: View, element: Element, target: Target, whole_lines: bool = False) -> bool:
    """Whether checked loads of every matrix in the view break no rule and draw no warning."""
    *batch_strides, stride, col_stride = view.strides
    starts = [*batch_strides, *[stride] * whole_lines]
    if col_stride != 1 or any(step * element.size % _LINE for step in starts):
        return False
    height, width = view.shape[-2:]
    access = Access(
        profile_of(target), element, stride, view.pointer, checked=True, height=height, width=width
    )
    verdict = judge(access)
    return verdict.ok and not verdict.warnings


def _whole_lines(packed: View, element: Element) -> View:
    """The kernel reads a packed row up to the end of its last line."""
    *leading, cols = packed.shape
    return packed.as_strided((*leading, round_up(cols, _LINE // element.size)), packed.strides)


def _padded_copy(view: View, element: Element, target: Target) -> View:
    """A checked load takes whole words, so zeros complete the last word of each row."""
    cols = view.shape[-1]
    whole = allocate_padded(
        (*view.shape[:-1], round_up(cols, element.per_word)), view.dtype, target
    )
    values, rest = as_view(Array(whole)[..., :cols]), as_view(Array(whole)[..., cols:])
    copy(values, view, target)
    copy(rest, view_of_host(np.zeros((), view.dtype)).broadcast_to(rest.shape), target)
    return values

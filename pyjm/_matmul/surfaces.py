"""Operands for hardware with 2D block IO: used in place if they are legal, else repacked."""

import math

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
from pyjm._matmul.ragged_copies import packed_by_sequence, with_zeros_after_rows
from pyjm._rules.access import Access
from pyjm._rules.judge import judge

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES
_WORD = 4  # bytes


def with_legal_operands(product: Product, target: Target) -> Product | None:
    """The product with operands that 2D loads can read, or None if it is better staged."""
    element = ELEMENTS[product.types.a]
    a, b = (view.without_repeats(view.ndim - 2) for view in (product.a, product.b))
    if not _are_worth_surfaces(a, b, product.b_is_packed, element):
        return None
    if product.depth_offsets is not None:
        return _with_legal_sequences(product, a, b, target)

    if product.b_is_packed:
        legal_b, b_is_packed = _legal_packed_b(b, element, target), True
    else:
        legal_b, b_is_packed = _legal_plain_b(b, product.col_offsets is not None, element, target)
    if legal_b is None:
        return None

    a = device_accessible(a, target)
    if not _is_legal(a, element, target, whole_lines=product.row_offsets is not None):
        a = _padded_copy(a, element, target)
    return _with_operands(product, a, legal_b, b_is_packed)


def _with_legal_sequences(product: Product, a: View, b: View, target: Target) -> Product:
    """Each sequence has a K of its own, and so a surface of its own in both operands."""
    assert product.row_offsets is not None
    assert product.depth_offsets is not None
    element = ELEMENTS[product.types.a]
    lengths = np.diff(product.row_offsets.on_host())
    depths = np.diff(product.depth_offsets.on_host())
    used = depths[lengths > 0]
    are_whole_words = not (used % element.per_word).any()

    a, b = device_accessible(a, target), device_accessible(b, target)
    are_wide_enough = are_whole_words and used.min() * element.size >= _LINE
    if not (are_wide_enough and _is_legal(a, element, target, whole_lines=True)):
        a = with_zeros_after_rows(a, np.repeat(depths, lengths), target)
    if are_whole_words and used.min() > 0 and _is_legal(b, element, target, whole_lines=True):
        return _with_operands(product, a, b, b_is_packed=False)
    b, offsets = packed_by_sequence(b, depths, element, target)
    product = product._replace(depth_offsets=view_of_host(offsets))
    return _with_operands(product, a, b, b_is_packed=element.per_word > 1)


def _with_operands(product: Product, a: View, b: View, b_is_packed: bool) -> Product:
    return product._replace(
        a=a.broadcast_to(product.a.shape),
        b=b.broadcast_to((*product.b.shape[:-2], *b.shape[-2:])),
        b_is_packed=b_is_packed,
    )


def can_store_tiles(product: Product, target: Target) -> bool:
    """Whether 2D stores can take the sums from their registers to the result."""
    types = product.types
    has_arrays = types.scales or types.bias or types.has_mask
    if has_arrays or types.out != types.sum or product.col_offsets is not None:
        return False
    is_ragged = product.row_offsets is not None
    return _is_legal(product.out, ELEMENTS[types.out], target, whole_lines=is_ragged)


def _are_worth_surfaces(a: View, b: View, b_is_packed: bool, element: Element) -> bool:
    """Not if a legal copy is impossible, or would be mostly padding or repeats."""
    a_row_bytes = a.shape[-1] * element.size
    # The copy for a ragged K has a line more in each row.
    if a_row_bytes < _LINE or not _fits_a_surface(a, a_row_bytes + _LINE):
        return False
    if b_is_packed:
        return True
    # A packed copy has a word for each column. Padding a narrow B costs little beside a large A.
    b_row_bytes = b.shape[-1] * _WORD
    padded_b_size = math.prod(b.shape[:-1]) * (_LINE // _WORD)
    return _fits_a_surface(b, b_row_bytes) and (b_row_bytes >= _LINE or padded_b_size <= a.size)


def _fits_a_surface(view: View, row_bytes: int) -> bool:
    return (
        row_bytes <= _cxx_rules.MAX_STRIDE_BYTES
        and 0 < view.shape[-2] <= _cxx_rules.MAX_SURFACE_HEIGHT
        and view.without_repeats().shape == view.shape
    )


def _legal_plain_b(b: View, is_ragged: bool, element: Element, target: Target) -> tuple[View, bool]:
    """B, and whether it is now packed. A 2D load packs a row-major B as it reads.

    Hardware is reported to get that wrong if B's height ends within a word, so such a B is copied.
    """
    b = device_accessible(b, target)
    has_whole_words = b.shape[-2] % element.per_word == 0
    if has_whole_words and not is_ragged and _is_legal(b, element, target):
        return b, False
    if element.per_word > 1:
        return packed_copy(b, target), True
    return _padded_copy(b, element, target), False


def _legal_packed_b(b: View, element: Element, target: Target) -> View | None:
    """Only a B from the host is copied, since its upload does not pad its rows."""
    is_from_host = b.queue is None
    b = device_accessible(b, target)
    if is_from_host and b.shape[-1] * element.size % _LINE:
        b = _padded_copy(b, element, target)
    return b if _is_legal(_whole_lines(b, element), element, target, whole_lines=True) else None


def _is_legal(view: View, element: Element, target: Target, whole_lines: bool = False) -> bool:
    """Whether checked accesses to every matrix in the view break no rule and draw no warning."""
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

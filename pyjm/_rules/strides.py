"""The strides that a finding recommends. Each is the first of its kind from the call's own on."""

import math
from dataclasses import replace

from pyjm import _cxx_rules
from pyjm._arithmetic import round_up
from pyjm._rules.access import Access

_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES


def row_length(access: Access) -> int:
    """The elements of a stored row, which a stride must not be less than."""
    _, tile_cols = access.stored_shape or (1, 1)
    # A checked tile may be wider than its matrix.
    return max(1 if access.checked else tile_cols, access.width or 1)


def required_multiple(access: Access) -> int:
    """In bytes."""
    return _cxx_rules.required_stride_multiple(access.profile.name, access.element.name)


def next_multiple(access: Access, of_bytes: int, at_least: int = 1) -> int:
    wanted = max(access.stride, row_length(access), at_least)
    return round_up(wanted, of_bytes // math.gcd(of_bytes, access.element.size))


def next_legal(access: Access) -> int:
    return next_multiple(access, required_multiple(access))


def next_without_warning(access: Access) -> int:
    """The first stride that draws no finding which a stride can cure."""

    def broken_at(stride: int) -> set[str]:
        return set(replace(access, stride=stride, capacity=None).evaluate().broken)

    # Whole lines with room to spare: what is still found there is not the stride's doing.
    size = access.element.size
    roomy = next_multiple(access, _LINE) + 2 * _LINE // size
    if access.profile.has_block_io:
        roomy = min(roomy, _cxx_rules.MAX_STRIDE_BYTES // size)
    incurable = broken_at(roomy)
    candidates = range(next_legal(access), roomy + 1)
    return next(stride for stride in candidates if broken_at(stride) <= incurable)


def next_padded(access: Access) -> int:
    padding = access.profile.preferred_stride_multiple
    return next_multiple(access, padding, at_least=next_without_warning(access))

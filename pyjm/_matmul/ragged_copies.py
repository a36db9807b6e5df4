"""Copies of operands whose sequences each have a K of their own, for the direct route.

A 2D load gives zeros past the end of a surface, but a surface ends at a whole word, and is at least
a line wide and a row high. Where a sequence is not, a load would take in values that are not its
own. A zero in the other operand does not cancel them, since they may be NaN.
"""

import numpy as np
from numpy.typing import NDArray

from pyjm import _cxx_rules
from pyjm._arrays.copy import copy, scatter_rows
from pyjm._arrays.creation import allocate_padded
from pyjm._arrays.view import View, view_of_host
from pyjm._devices.target import Target
from pyjm._hardware.elements import Element

Counts = NDArray[np.int64]


def with_zeros_after_rows(a: View, row_lengths: Counts, target: Target) -> View:
    """A copy of `a` in which a line of zeros follows the first `row_lengths[r]` of row `r`."""
    *leading, rows, cols = a.shape
    line = _cxx_rules.SURFACE_ALIGNMENT_BYTES // a.dtype.itemsize
    padded = allocate_padded((*leading, rows, cols + line), a.dtype, target)
    values = padded.as_strided(a.shape, padded.strides)
    copy(values, a, target)
    _clear_rows(padded, np.arange(rows) * padded.strides[-2] + row_lengths, line, target)
    return values


def packed_by_sequence(
    b: View, depths: Counts, element: Element, target: Target
) -> tuple[View, Counts]:
    """A packed copy of `b`, and its offsets. Zeros fill each sequence up to one word or more.

    A word of tf32 has one element, so that copy is row-major.
    """
    *leading, _, cols = b.shape
    per_word = element.per_word
    padded_depths = np.maximum((depths + per_word - 1) // per_word, 1) * per_word
    offsets = np.concatenate([[0], np.cumsum(padded_depths)])
    total = int(offsets[-1])
    storage = allocate_padded((*leading, total // per_word, cols * per_word), b.dtype, target)

    k = np.arange(total)
    starts = k // per_word * storage.strides[-2] + k % per_word
    is_given = k < np.repeat(offsets[:-1] + depths, padded_depths)
    rows = storage.as_strided((*leading, 1, cols), (*storage.strides[:-1], per_word))
    scatter_rows(rows, starts[is_given], b, target)
    _clear_rows(rows, starts[~is_given], cols, target)
    return storage, offsets


def _clear_rows(dest: View, starts: Counts, cols: int, target: Target) -> None:
    zero = view_of_host(np.zeros((), dest.dtype))
    scatter_rows(dest, starts, zero.broadcast_to((*dest.shape[:-2], len(starts), cols)), target)

"""round_to_tf32. Denormals are left out, since hardware may flush them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from .case import Case, Context
from .harness.compare import expect_equal
from .harness.cxx import entry_point
from .harness.memory import download, upload
from .harness.values import distinct_values
from .oracle.elements import FP32, TF32, Array, round_to_tf32
from .sweeps.sweep import EmptyCell, Sweep

_SHAPE = 8, 32
_TIE = 1 << 12  # the highest of the 13 bits that go


def _with_low_bits(low: int, rng: Generator) -> Array:
    kept = distinct_values(rng, TF32, _SHAPE[0] * _SHAPE[1]).view(np.uint32)
    return kept | np.uint32(low)


def _patterns(*bits: int) -> Callable[[Generator], Array]:
    both_signs = np.array([sign | each for each in bits for sign in (0, 1 << 31)], np.uint32)
    return lambda _rng: both_signs


_INPUTS: dict[str, Callable[[Generator], Array]] = {
    "representable": partial(_with_low_bits, 0),
    "below_tie": partial(_with_low_bits, _TIE - 1),
    "tie": partial(_with_low_bits, _TIE),
    "above_tie": partial(_with_low_bits, _TIE + 1),
    "carry": _patterns(0x3FFFF000, 0x3FFFFFFF, 0x7F7FEFFF, 0x7F7FF000),
    "zero_and_infinity": _patterns(0, 0x7F800000),
    # Rounding the bits of these as an integer's would give a zero, and an infinity.
    "nan": _patterns(0x7FC00000, 0x7FFFFFFF, 0x7F800001),
}


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    cell = "tf32: round_to_tf32", "scalar"
    if not any(family.element == TF32 for family in sweep.families):
        yield EmptyCell(cell, "This engine has no tf32.")
        return
    body = "suite::round_each_to_tf32(values)"
    kernel = entry_point("tf32.round", "float *values", body, sweep.default_size)
    for name, make in _INPUTS.items():
        yield Case(f"tf32.round.{name}", "round-to-tf32", cell, partial(_run, make), kernel)


def _run(make: Callable[[Generator], Array], context: Context) -> None:
    queue = context.target.queue
    values = np.resize(make(context.rng), _SHAPE).view(FP32.dtype)
    buffer = upload(queue, values)
    context.kernel.launch(queue, (values.size,), (_SHAPE[1],), [buffer.pointer])
    actual, expected = download(buffer, values), round_to_tf32(values)
    expect_equal(actual, expected, signed_zero=True)

"""round_to_tf32. Denormals are left out, since hardware may flush them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from pyjm.testing import Case, Device, KernelSource, assert_tile_equal, for_each, rule

from .harness.cxx import tile_kernel
from .harness.values import distinct_values
from .oracle.elements import FP32, TF32, Array, round_to_tf32
from .reproducers.elementwise import rounding_to_tf32
from .reproducers.marks import reproduced_by
from .specifications import ONEAPI
from .sweeps.sweep import EmptyCell, Entries, Sweep, over_sweep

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


@over_sweep
def bit_patterns(sweep: Sweep) -> Entries:
    cell = "tf32: round_to_tf32", "scalar"
    if not any(family.element == TF32 for family in sweep.families):
        return [EmptyCell(cell, "This engine has no tf32.")]
    statement = "suite::round_each_to_tf32(values)"
    kernel = tile_kernel("tf32.round", "float *values", statement, sweep.default_sub_group_size)
    return [
        Case(f"tf32.round.{name}", {"make_bits": make_bits}, kernel=kernel, cell=cell)
        for name, make_bits in _INPUTS.items()
    ]


@rule("round-to-tf32", f"{ONEAPI}, round_to_tf32")
@for_each(bit_patterns)
@reproduced_by(rounding_to_tf32)
def test_round_to_tf32_rounds_to_nearest_even(
    device: Device, kernel: KernelSource, make_bits: Callable[[Generator], Array]
) -> None:
    """A float is rounded to 10 fraction bits, ties to even."""
    values = np.resize(make_bits(device.rng), _SHAPE).view(FP32.dtype)
    buffer = device.upload(values)
    device.run(kernel, buffer, global_range=values.size, local_range=_SHAPE[1])
    assert_tile_equal(buffer.read(), round_to_tf32(values), signed_zero=True)

"""joint_matrix_mad, for every entry of the combination table. sweeps/operands.py has the inputs."""

from pyjm.testing import Device, assert_tile_equal, by_interpretation, for_each, rule

from .harness.products import Mad
from .oracle.products import multiply_add
from .reproducers.marks import reproduced_by
from .reproducers.products import one_mad
from .specifications import ONEAPI
from .sweeps.operands import ErrorBound, MakeOperands
from .sweeps.products import mads

MAD = f"{ONEAPI}, joint_matrix_mad"


@rule("mad", MAD)
@for_each(mads)
@reproduced_by(one_mad)
def test_mad_is_exact_where_it_can_be(
    device: Device, mad: Mad, make_operands: MakeOperands
) -> None:
    """D = A·B + C. It is exact for integers, and for floats whose partial sums are all exact."""
    a, b, c = mad.as_loaded(*make_operands(device.rng, mad.product))
    d = mad.run(device, a, b, c)
    assert_tile_equal(d, mad.as_stored(multiply_add(a, b, c)))


@rule("mad-rounding", MAD)
@for_each(mads)
@reproduced_by(one_mad)
def test_mad_rounds_within_the_bound(
    device: Device, mad: Mad, make_operands: MakeOperands, error_bound: ErrorBound
) -> None:
    """Order and rounding are left open. We allow |A|·|B| + |C| times one fp32 ulp for each of K
    additions, plus one ulp of a 16-bit accumulator for every 16 of them.
    """
    a, b, c = make_operands(device.rng, mad.product)
    d = mad.run(device, a, b, c)
    assert_tile_equal(d, multiply_add(a, b, c), tolerance=error_bound(mad.product.types, a, b, c))


@rule("mad-specials", f"{MAD}; IEEE 754")
@for_each(mads)
@reproduced_by(one_mad)
def test_mad_spreads_nan_and_infinity(
    device: Device, mad: Mad, make_operands: MakeOperands
) -> None:
    """NaN and infinity reach the elements whose sums they are in, and no others."""
    a, b, c = make_operands(device.rng, mad.product)
    d = mad.run(device, a, b, c)
    assert_tile_equal(d, multiply_add(a, b, c))


@rule("mad-signed-zero", f"{MAD}; IEEE 754")
@for_each(mads)
@reproduced_by(one_mad)
def test_mad_keeps_the_sign_of_zero(device: Device, mad: Mad, make_operands: MakeOperands) -> None:
    """A sum of zeros is −0 only if all of them are."""
    a, b, c = make_operands(device.rng, mad.product)
    d = mad.run(device, a, b, c)
    expected = multiply_add(a, b, c)
    assert_tile_equal(d, expected)
    with by_interpretation():
        assert_tile_equal(d, expected, signed_zero=True)


@rule("mad-wrap", f"{MAD}; SPV_KHR_cooperative_matrix")
@for_each(mads)
@reproduced_by(one_mad)
def test_mad_wraps_integer_sums(device: Device, mad: Mad, make_operands: MakeOperands) -> None:
    """Integer sums wrap modulo 2^32; they do not saturate."""
    a, b, c = make_operands(device.rng, mad.product)
    d = mad.run(device, a, b, c)
    assert_tile_equal(d, multiply_add(a, b, c))

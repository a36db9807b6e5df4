"""The verdicts on the three matrices of a product."""

from dataclasses import dataclass, replace
from functools import lru_cache

from pyjm._arrays.check import judge_every_matrix, tile_element
from pyjm._arrays.surface import Surface, surface_without_memory
from pyjm._arrays.view import Shape
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Use
from pyjm._models.operators import Multiplication, Strided
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.check import padded_stride
from pyjm._rules.judge import judge
from pyjm._rules.verdict import RestrictionError, Verdict, verdict_of

_TILE_DTYPES = {element.dtype_name for element in ELEMENTS.values()}
MATRIX_NAMES = {Use.A: "A", Use.B: "B", Use.ACCUMULATOR: "result"}


@dataclass(frozen=True)
class Matrix:
    """An operand or a result. Any axes before the last two are a batch."""

    dtype: str
    shape: Shape
    strides: Shape  # elements
    verdict: Verdict
    size: int | None = None  # the length of its contiguous axis, if padding that cures a finding
    padded_size: int | None = None  # what to pad that axis to, in a matrix of its own


@dataclass(frozen=True)
class Product:
    """One call that computes `result = a @ b`."""

    layer: str
    operation: str
    a: Matrix
    b: Matrix
    result: Matrix

    @property
    def ok(self) -> bool:
        return all(matrix.verdict.ok for matrix in matrices_of(self))


@dataclass(frozen=True)
class Unchecked:
    """One call that multiplies matrices, or may, but was not judged."""

    layer: str
    operation: str
    reason: str


def matrices_of(product: Product) -> tuple[Matrix, Matrix, Matrix]:
    return product.a, product.b, product.result


def rules_of(verdict: Verdict) -> tuple[str, ...]:
    return tuple(finding.rule for finding in (*verdict.errors, *verdict.warnings))


def judge_product(layer: str, multiplication: Multiplication, profile: Profile) -> Product:
    operation, *strided = multiplication
    a, b, result = (
        _judge_matrix(each, use, profile) for each, use in zip(strided, MATRIX_NAMES, strict=True)
    )
    return Product(layer, operation, a, _with_pairing_judged(b, a, profile), result)


@lru_cache(maxsize=1024)  # a model repeats its layers
def _judge_matrix(matrix: Strided, use: Use, profile: Profile) -> Matrix:
    dtype, shape, strides, _ = matrix
    if dtype not in _TILE_DTYPES:
        return Matrix(dtype, shape, strides, verdict_of([wording.no_tile_type(profile, dtype)]))
    surface = surface_without_memory(MATRIX_NAMES[use], *matrix)
    access = replace(surface.access(profile, tile_element(dtype, use), None, None), use=use)
    verdict = judge_every_matrix(surface, access)
    return Matrix(dtype, shape, strides, verdict, *_padding(surface, access, verdict))


def _padding(surface: Surface, access: Access, verdict: Verdict) -> tuple[int, ...]:
    """The length of a stored row and its padded length, or nothing if that would cure nothing."""
    size = surface.view.shape[-1]
    try:
        padded = padded_stride(access.element.name, size, arch=access.profile.name)
    except RestrictionError:  # no legal stride is that long
        return ()
    left = judge(replace(access, stride=padded, width=padded, address=0))
    return (size, padded) if set(rules_of(verdict)) - set(rules_of(left)) else ()


def _with_pairing_judged(b: Matrix, a: Matrix, profile: Profile) -> Matrix:
    """An engine may have tiles of both types, and still no mad of the two."""
    if wording.Rule.COMBINATION in (*rules_of(a.verdict), *rules_of(b.verdict)):
        return b
    types = tile_element(a.dtype, Use.A).name, tile_element(b.dtype, Use.B).name
    if any((row.a, row.b) == types for row in profile.combinations):
        return b
    errors = (wording.mixed_operands(profile, *types), *b.verdict.errors)
    return replace(b, verdict=replace(b.verdict, errors=errors))

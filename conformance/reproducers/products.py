"""The reproducers of joint_matrix_mad. The host multiplies the same inputs in a plain loop."""

from collections.abc import Sequence

from numpy.random import Generator

from pyjm.testing import Case, KernelSource

from ..harness.products import Mad
from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product, magnitude
from ..sweeps.operands import ErrorBound, MakeOperands
from ..sweeps.placements import padded_stride
from .matrices import Matrix
from .program import Program
from .tile_program import TileProgram, Values, tile_type

SCATTERED = "Its inputs are whole numbers from a formula, where the case's were random ones."
_BLOCK_SIDE = 2  # a sub-group has 2 × 2 accumulators, as in suite/mad.hpp


def scattered(tile: Tile, limit: int, salt: int) -> str:
    """A formula for whole numbers of at most `limit` in size. `salt` makes operands differ."""
    mixed = f"(row * {31 + 6 * salt} + col * {11 + 2 * salt}) % 251"
    if tile.element.dtype.kind == "u":
        return mixed if limit >= 250 else f"{mixed} % {limit + 1}"
    return f"{mixed} - 125" if limit >= 125 else f"{mixed} % {2 * limit + 1} - {limit}"


def exact_operands(product: Product) -> list[str]:
    """Formulas for an A, a B and a C whose partial sums are all exact in C's and D's types."""
    half = 2 ** min(each.fraction_bits or 30 for each in product.types[2:])
    factor = int((half / product.shape[2]) ** 0.5)
    tiles, limits = map(product.tile, "abc"), (factor, factor, half)
    return list(map(scattered, tiles, limits, range(3)))


def expect_product(
    program: TileProgram,
    a: Matrix,
    b: Matrix,
    c: Matrix | None,
    d: Matrix,
    *,
    relative_error: float = 0.0,
    signed_zero: bool = False,
) -> None:
    """D must be A·B + C. The error allowed is relative to |A|·|B| + |C|."""
    term = f"{a.as_loaded('row', 'k')} * {b.as_loaded('k', 'col')}"
    each_k = f"for (int k = 0; k < {a.tile.cols}; ++k)"
    first = c.as_loaded("row", "col") if c else "0"
    steps = [f"double sum = {first};", f"{each_k}\n  sum += {term};"]
    if relative_error:
        steps += [
            f"double bound = std::abs({first});",
            f"{each_k}\n  bound += std::abs({term});",
        ]
    program.expect(
        d,
        "int32_t(int64_t(sum))" if d.tile.element.is_integer else "sum",
        tolerance=f"{relative_error:.6g} * bound" if relative_error else None,
        signed_zero=signed_zero,
        steps=steps,
    )


def one_mad(
    case: Case,
    mad: Mad,
    make_operands: MakeOperands,
    error_bound: ErrorBound | None,
    rng: Generator,
) -> Program:
    program = TileProgram(mad.sub_group_size)
    operands = make_operands(rng, mad.product)
    inputs: Sequence[Values] = operands
    if case.id.endswith(".exact"):  # in the other sets, it is the values that matter
        inputs = exact_operands(mad.product)
        program.caveats.append(SCATTERED)
    matrices = []
    for name, tile, values, at in zip(
        "abcd", mad.tiles, (*inputs, None), mad.placements, strict=True
    ):
        program.declare(name, tile)
        matrices.append(program.matrix(name.upper(), tile, values, at))
    for name, matrix in zip("abc", matrices, strict=False):
        if mad.form == "checked":
            program.fill(name, 1)
        program.load(name, matrix, mad.form, mad.memory)
    program.mad("d", "a", "b", "c")
    program.store("d", matrices[3], mad.form, mad.memory)
    relative_error = 0.0
    if error_bound:
        relative_error = (error_bound(mad.product.types, *operands) / magnitude(*operands)).max()
    has_signs = case.rule == "mad-signed-zero"
    a, b, c, d = matrices
    expect_product(program, a, b, c, d, relative_error=relative_error, signed_zero=has_signs)
    return program


def blocked_product(kernel: KernelSource, product: Product, grid: tuple[int, int, int]) -> Program:
    work_groups, sub_groups, steps = grid
    (m, n, k), side = product.shape, _BLOCK_SIDE
    work_items = kernel.sub_group_size * sub_groups
    program = TileProgram(kernel.sub_group_size, [work_items * work_groups], [work_items])
    program.caveats.append(SCATTERED)
    whole = Product(product.types, (m * side * work_groups, n * side * sub_groups, k * steps))
    a, b, d = (
        program.matrix(name.upper(), tile, values, Placement(padded_stride(tile)))
        for name, tile, values in (
            ("a", whole.tile("a"), scattered(whole.tile("a"), 100, 0)),
            ("b", whole.tile("b"), scattered(whole.tile("b"), 100, 1)),
            ("d", whole.tile("d"), None),
        )
    )
    program.arguments("size_t", depth=k * steps)
    packing = b.tile.element.per_word if b.tile.layout == "packed" else 1
    row, col = f"(top + i * {m})", f"(left + i * {n})"
    each_sum = f"#pragma unroll\nfor (int i = 0; i < {side * side}; ++i)"
    program.statement(
        f"const size_t top = item.get_group_linear_id() * {side * m};",
        f"const size_t left = group.get_group_linear_id() * {side * n};",
        f"{tile_type(product.tile('d'))} sums[{side * side}];",
        f"{each_sum} joint_matrix_fill(group, sums[i], 0);",
    )
    with program.block(f"for (size_t k = 0; k < depth; k += {k})"):
        program.declare(f"a[{side}]", product.tile("a"))
        program.declare(f"b[{side}]", product.tile("b"))
        with program.block(f"#pragma unroll\nfor (int i = 0; i < {side}; ++i)"):
            program.offset_call("joint_matrix_load", "a[i]", a, row, "k")
            stored = (f"k / {packing}", f"{col} * {packing}") if packing > 1 else ("k", col)
            program.offset_call("joint_matrix_load", "b[i]", b, *stored)
        with program.block(each_sum):
            program.mad("sums[i]", f"a[i / {side}]", f"b[i % {side}]", "sums[i]")
    with program.block(each_sum):
        corner = f"(top + i / {side} * {m})", f"left + i % {side} * {n}"
        program.offset_call("joint_matrix_store", "sums[i]", d, *corner)
    expect_product(program, a, b, None, d)
    return program

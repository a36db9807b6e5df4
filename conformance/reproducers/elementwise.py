"""The reproducers of fill, apply, copy and round_to_tf32."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from pyjm.testing import Case, KernelSource

from ..harness.readback import Readback
from ..harness.values import distinct_values
from ..oracle.elements import FP32, Array, round_to_tf32
from ..oracle.layouts import Placement, Tile
from ..sweeps.copies import MakeInputs
from .literals import cxx_type
from .matrices import COUNTING, counting
from .program import Program
from .tile_program import TileProgram, Values

_SMALL = 41  # three times this, and 1, is exact in every type
_ROUNDED_AT_ONCE = 32


def fill(kernel: KernelSource, readback: Readback, value: float | None, rng: Generator) -> Program:
    element = readback.tile.element
    given = distinct_values(rng, element, 1) if value is None else element.cast([value])
    program = TileProgram(kernel.sub_group_size)
    program.arguments(cxx_type(element.dtype), value=given[0])
    program.declare("tile", readback.tile)
    program.fill("tile", "value")
    program.expect(program.read_back("tile", readback), "value", signed_zero=element == FP32)
    return program


def checked_fill(
    kernel: KernelSource, readback: Readback, window: Placement, rng: Generator
) -> Program:
    assert window.extent is not None
    element = readback.tile.element
    limits = dict(zip(("height", "width"), window.extent, strict=True))
    limits |= {"row_index": window.row_index, "col_index": window.col_index}
    program = TileProgram(kernel.sub_group_size)
    program.arguments(cxx_type(element.dtype), value=distinct_values(rng, element, 1)[0])
    program.arguments("size_t", **limits)
    program.declare("tile", readback.tile)
    program.statement("joint_matrix_fill(group, tile, 1); // a zero can only be the checked fill's")
    program.fill("tile", "value", list(limits))
    expected = "row_index + row < height && col_index + col < width ? double(value) : 0"
    program.expect(program.read_back("tile", readback), expected, signed_zero=element == FP32)
    return program


def _loaded(program: TileProgram, name: str, tile: Tile, values: Values) -> str:
    """Declares and loads a tile. Returns the type of a reference to one of its elements."""
    program.declare(name, tile)
    program.load(name, program.matrix(f"{name}_in", tile, values))
    return f"{cxx_type(tile.element.dtype)} &"


def _counting_program(kernel: KernelSource) -> TileProgram:
    program = TileProgram(kernel.sub_group_size)
    program.caveats.append(COUNTING)
    return program


def apply_to_one(kernel: KernelSource, readback: Readback) -> Program:
    program, values = _counting_program(kernel), counting(readback.tile, _SMALL)
    reference = _loaded(program, "tile", readback.tile, values)
    program.statement(
        f"joint_matrix_apply(group, tile, []({reference}x) {{ x = 2 * float(x) + 1; }});"
    )
    program.expect(program.read_back("tile", readback), f"2 * ({values}) + 1")
    return program


def apply_to_two(case: Case, kernel: KernelSource, readbacks: tuple[Readback, Readback]) -> Program:
    program = _counting_program(kernel)
    if case.interpretation:  # only the pairing is in question, which a store shows in fewer lines
        program.caveats.append("It stores the tiles, which the case multiplies by an identity.")
        readbacks = Readback(readbacks[0].tile, None), Readback(readbacks[1].tile, None)
    x, y = counting(readbacks[0].tile, _SMALL), counting(readbacks[1].tile, _SMALL - 4)
    x_type = _loaded(program, "first", readbacks[0].tile, x)
    y_type = _loaded(program, "second", readbacks[1].tile, y)
    program.statement(
        f"joint_matrix_apply(group, first, second, []({x_type}x, {y_type}y) {{",
        "  const float old_x = x, old_y = y;",
        "  x = 2 * old_x + old_y, y = old_x + 2 * old_y + 1;",
        "});",
    )
    program.expect(program.read_back("first", readbacks[0], "x"), f"2 * ({x}) + ({y})")
    program.expect(program.read_back("second", readbacks[1], "y"), f"({x}) + 2 * ({y}) + 1")
    return program


def apply_with_coordinates(kernel: KernelSource, readback: Readback) -> Program:
    program, tile = _counting_program(kernel), readback.tile
    in_tile, in_table = counting(tile), f"1 + (col * {tile.rows} + row + 50) % 113"
    reference = _loaded(program, "tile", tile, in_tile)
    table = program.matrix("table", replace(tile, layout="row_major"), in_table)
    program.allocate("outside", "int", 1, "0")
    program.statement(
        f"intel::joint_matrix_apply(group, tile, [=]({reference}x, size_t row, size_t col) {{",
        f"  if (row < {tile.rows} && col < {tile.cols}) std::swap(x, {table.cell()});",
        "  else *outside = 1;",
        "});",
    )
    program.checks.append('check("coordinates outside the tile", 0, 0, *outside, 0);')
    program.expect(table, in_tile)
    program.expect(program.read_back("tile", readback), in_table)
    return program


def copy(
    case: Case,
    kernel: KernelSource,
    source: Tile,
    readback: Readback,
    make_inputs: MakeInputs,
    rng: Generator,
) -> Program:
    dest = readback.tile
    values: Values
    expected: Values
    if case.id.endswith(".exact"):
        program = _counting_program(kernel)
        values = expected = counting(source, None if source.element == dest.element else 127)
    else:  # it is the values that matter
        program, values = TileProgram(kernel.sub_group_size), make_inputs(rng, source, dest)[0]
        expected = dest.element.cast(values)
    _loaded(program, "source", source, values)
    program.declare("dest", dest)
    program.copy("source", "dest")
    program.expect(program.read_back("dest", readback), expected)
    return program


def rounding_to_tf32(
    kernel: KernelSource, make_bits: Callable[[Generator], Array], rng: Generator
) -> Program:
    bits = make_bits(rng)
    program = Program(kernel.sub_group_size, local_range=[_ROUNDED_AT_ONCE])
    program.has_tiles = True
    if bits.size > _ROUNDED_AT_ONCE:
        program.caveats.append(f"It rounds the first {_ROUNDED_AT_ONCE} of the case's inputs.")
    bits = np.resize(bits, _ROUNDED_AT_ONCE)
    given = program.table("input_bits", bits, "i", spell=lambda word: f"{word:#010x}")
    expected = program.table("rounded", round_to_tf32(bits.view(FP32.dtype)), "i")
    each = f"for (int i = 0; i < {bits.size}; ++i)"
    program.allocate("values", "float", bits.size)
    program.on_host.append(f"{each} values[i] = sycl::bit_cast<float>({given});")
    program.statement(
        "float &value = values[item.get_global_linear_id()];",
        "value = sycl::ext::oneapi::experimental::matrix::round_to_tf32(value);",
    )
    program.checks += [
        f'{each} check("values", 0, i, values[i], {expected});',
        f"{each}\n  if (values[i] == 0) "
        f'check("sign", 0, i, std::signbit(values[i]), std::signbit(double({expected})));',
    ]
    return program

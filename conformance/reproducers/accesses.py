"""The reproducer of a load or a store."""

from dataclasses import replace

from pyjm.testing import Case

from ..harness.accesses import Access, without_ambiguity
from ..oracle.layouts import Placement
from .matrices import COUNTING, Matrix, counting
from .tile_program import TileProgram, element_type, layout_name


def load_or_store(
    case: Case, access: Access, at: Placement, failed_unambiguously: bool
) -> TileProgram:
    if case.interpretation and failed_unambiguously:  # in the first of the case's two runs
        at = without_ambiguity(access, at)
    program = TileProgram(access.sub_group_size, uses_pyjm=access.form == "fallback")
    program.caveats.append(COUNTING)
    program.declare("tile", access.tile)
    (_load if access.direction == "load" else _store)(program, access, at)
    return program


def _load(program: TileProgram, access: Access, at: Placement) -> None:
    values = counting(access.tile)
    source = program.matrix("in", access.tile, values, at)
    if access.prefetch_level:
        _prefetch(program, source, access.prefetch_level)
    if access.form == "checked":
        program.statement("joint_matrix_fill(group, tile, 1); // a zero can only be the load's")
    if access.form == "fallback":
        _fallback(program, "load", source)
    else:
        program.load("tile", source, access.form, access.memory)
    out = program.read_back("tile", access.readback)
    inside = source.inside()
    program.expect(out, f"{inside} ? {values} : 0" if inside else values)


def _store(program: TileProgram, access: Access, at: Placement) -> None:
    tile, values = access.tile, counting(access.tile)
    as_loaded = replace(tile, layout="row_major") if tile.use == "accumulator" else tile
    program.load("tile", program.matrix("in", as_loaded, values))
    out = program.matrix("out", tile, at=at)
    if access.form == "fallback":
        _fallback(program, "store", out)
    else:
        program.store("tile", out, access.form, access.memory)
    program.expect(out, values)


def _prefetch(program: TileProgram, source: Matrix, level: str) -> None:
    tile = source.tile
    if level == "default":
        program.statement("// The case names no cache level, but DPC++ needs one.")
    hint = f"syclex::prefetch_hint_{'L1' if level == 'default' else level.upper()}"
    program.statement(
        f"joint_matrix_prefetch<{tile.rows}, {tile.cols}>(group, {source.name} + {source.start}, "
        f"{source.argument('stride')}, {layout_name(tile)}, syclex::properties{{{hint}}});"
    )


def _fallback(program: TileProgram, direction: str, matrix: Matrix) -> None:
    tile = matrix.tile
    scratch = f"{element_type(tile)}, {tile.rows}, {tile.cols}, {layout_name(tile)}"
    program.local_variable("scratch", f"fallback_scratch<{scratch}>", ".get_raw()")
    viewed = f"{'const ' * (direction == 'load')}{matrix.cxx_type}"
    window = ", ".join(map(matrix.argument, ("height", "width", "row_index", "col_index")))
    program.statement(
        f"const matrix_view<{viewed}> view{{{matrix.name} + {matrix.start}, "
        f"int64_t({matrix.argument('stride')}), 1}};",
        f"joint_matrix_{direction}_fallback(group, tile, view, {{{window}}}, *scratch);",
    )

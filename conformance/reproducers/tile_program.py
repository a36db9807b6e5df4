"""A reproducer whose kernel works on tiles, with a method for each of DPC++'s calls."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from math import ceil

from ..harness.cxx import ALIGNED_PITCH_BYTES
from ..harness.readback import Readback
from ..oracle.elements import Array
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import round_up
from .literals import cxx_type
from .matrices import Matrix, for_each_cell, sign_check
from .program import OffsetCall, Program

# A C++ formula in `row` and `col`, or an array of the matrix's shape. A formula reads better, and
# an array costs the file a line for each row.
Values = str | Array

_WINDOW = ("height", "width", "row_index", "col_index")


def layout_name(tile: Tile) -> str:
    return "layout::ext_intel_packed" if tile.layout == "packed" else f"layout::{tile.layout}"


def element_type(tile: Tile) -> str:
    return "precision::tf32" if tile.element.name == "tf32" else cxx_type(tile.element.dtype)


def tile_type(tile: Tile) -> str:
    parameters = [element_type(tile), f"use::{tile.use}", str(tile.rows), str(tile.cols)]
    parameters += [] if tile.use == "accumulator" else [layout_name(tile)]
    return f"joint_matrix<sycl::sub_group, {', '.join(parameters)}>"


class TileProgram(Program):
    """Its kernel has the sub-group as `group`. A tile is known by its variable's name.

    program = TileProgram(16)
    program.declare("c", tile)
    program.load("c", program.matrix("in", tile, "row + col"))
    program.statement("joint_matrix_apply(group, c, [](float &x) { x *= 2; });")
    out = program.matrix("out", tile)
    program.store("c", out)
    program.expect(out, "2 * (row + col)")
    """

    def __init__(
        self,
        sub_group_size: int,
        global_range: Sequence[int] = (),
        local_range: Sequence[int] = (),
        *,
        uses_pyjm: bool = False,
    ) -> None:
        """With `uses_pyjm`, the calls are those of <pyjm/matrix.hpp>, which has the same names."""
        super().__init__(sub_group_size, global_range, local_range)
        self.has_tiles, self.uses_pyjm = True, uses_pyjm
        self.headers += ["pyjm/matrix.hpp"] * uses_pyjm
        namespace = "pyjm" if uses_pyjm else "sycl::ext::oneapi::experimental::matrix"
        self.definitions.append(f"using namespace {namespace};")
        self._intel = "" if uses_pyjm else "intel::"
        self.statement("const sycl::sub_group group = item.get_sub_group();")

    def matrix(
        self, name: str, tile: Tile, values: Values | None = None, at: Placement | None = None
    ) -> Matrix:
        """Memory for `tile`. Without `at`, its address and its stride meet every limit."""
        stride = round_up(tile.element, tile.stored_shape[1], ALIGNED_PITCH_BYTES)
        matrix = Matrix(name, tile, at or Placement(stride), is_under_test=at is not None)
        if at is not None:
            fields = {"stride": at.stride}
            if at.extent is not None:
                fields |= {"height": at.extent[0], "width": at.extent[1]}
            if at.extent is not None or at.row_index or at.col_index:
                fields |= {"row_index": at.row_index, "col_index": at.col_index}
            self.arguments("size_t", **{matrix.argument(each): it for each, it in fields.items()})
        self.allocate(name, matrix.cxx_type, matrix.size, None if matrix.is_huge else matrix.guard)
        if matrix.is_huge:
            self.on_host += [
                f'if (!{name}) throw sycl::exception(sycl::errc::memory_allocation, "no memory");',
                "// The buffer is so long that only the surroundings of the tile's rows are used.",
                matrix.for_each_watched(f"{name}[i] = {matrix.guard};"),
            ]
        if values is not None:
            assignment = f"{matrix.cell()} = {self._formula(f'{name}_values', values)};"
            if inside := matrix.inside():
                assignment = f"if ({inside})\n  {assignment}"
            self.on_host.append(for_each_cell(tile.shape, assignment))
        return matrix

    def declare(self, name: str, tile: Tile) -> None:
        self.statement(f"{tile_type(tile)} {name};")

    def load(
        self, tile: str, matrix: Matrix, form: str = "regular", memory: str = "global"
    ) -> None:
        """`form` is regular, offset or checked, and `memory` is global, local or annotated."""
        function = f"{self._intel}joint_matrix_load_checked" if form == "checked" else None
        self._access(function or "joint_matrix_load", tile, matrix, form, memory)

    def store(
        self, tile: str, matrix: Matrix, form: str = "regular", memory: str = "global"
    ) -> None:
        is_intels = form == "checked" or matrix.tile.use != "accumulator"
        function = f"{self._intel * is_intels}joint_matrix_store{'_checked' * (form == 'checked')}"
        self._access(function, tile, matrix, form, memory)
        if memory == "local":
            self.statement("sycl::group_barrier(group);")
            self._copy_by_lanes(f"{matrix.name}_local", matrix.name, matrix.size)

    def offset_call(
        self,
        function: str,
        tile: str,
        matrix: Matrix,
        row: str,
        col: str,
        base: str = "",
        cast: str = "global",
    ) -> None:
        """A load or a store at indices that the kernel works out. `row` must be no bare sum."""
        base, stride = base or f"{matrix.name} + {matrix.start}", matrix.argument("stride")
        layout = [layout_name(matrix.tile)] if matrix.tile.use == "accumulator" else []
        address = f"{cast}({base} + {row} * {stride} + {col})"
        self.statement(
            OffsetCall(
                _call(function, tile, f"{cast}({base})", row, col, stride, *layout),
                _call(function, tile, address, stride, *layout),
            )
        )

    def fill(self, tile: str, value: object, window: Sequence[object] = ()) -> None:
        """A checked fill has a `window`: height, width, row_index and col_index."""
        function = f"{self._intel}joint_matrix_fill_checked" if window else "joint_matrix_fill"
        self.statement(_call(function, tile, value, *window))

    def copy(self, source: str, dest: str) -> None:
        self.statement(_call("joint_matrix_copy", source, dest))

    def mad(self, d: str, a: str, b: str, c: str) -> None:
        self.statement(_call("joint_matrix_mad", d, a, b, c))

    def expect(
        self,
        matrix: Matrix,
        values: Values,
        *,
        tolerance: Values | None = None,
        signed_zero: bool = False,
        steps: Sequence[str] = (),
    ) -> None:
        """Its cells hold `values` after the kernel, and the guard cells are as they were.

        `steps` are statements that compute, for one cell, the variables that the formulas use.
        """
        name, cell = matrix.name, matrix.cell()
        expected = self._formula(f"{name}_expected", values)
        arguments = [cell, expected]
        if tolerance is not None:
            self.has_tolerance = True
            arguments.append(self._formula(f"{name}_tolerance", tolerance))
        statements = [f"if (!({inside})) continue;"] if (inside := matrix.inside()) else []
        statements += [*steps, f'check("{name}", row, col, {", ".join(arguments)});']
        if signed_zero:
            statements.append(sign_check(name, cell, expected))
        if matrix.is_under_test:
            statements.append(f"{cell} = {matrix.guard};")
        self.checks.append(for_each_cell(matrix.tile.shape, *statements))
        if matrix.is_under_test:
            stray = f'check("buffer of {name}", 0, i, {name}[i], {matrix.guard});'
            self.checks += [
                "// The tile's cells have been reset. Any that differs now was written by mistake.",
                matrix.for_each_watched(stray),
            ]

    def read_back(self, tile: str, readback: Readback, name: str = "out") -> Matrix:
        """Brings a tile's elements to a new matrix in the way that the suite does."""
        product, use = readback.product, readback.tile.use
        if product is None:
            out = self.matrix(name, readback.result_tile)
            self.store(tile, out)
            return out
        if use == "accumulator":
            self.statement(f"// A mad shows what `{tile}` holds: 0 * 0 + {tile}.")
            a, b, d = (f"{name}_{operand}" for operand in "abd")
            for variable, operand in zip((a, b, d), "abd", strict=True):
                self.declare(variable, product.tile(operand))
            self.fill(a, 0)
            self.fill(b, 0)
            self.mad(d, a, b, tile)
            out = self.matrix(name, readback.result_tile)
            self.store(d, out)
            return out
        return self._multiply_by_identity(tile, readback, name)

    def _multiply_by_identity(self, tile: str, readback: Readback, name: str) -> Matrix:
        """One mad shows only as much of K as a result has columns, or rows."""
        factor, result = readback.identity_tile, readback.result_tile
        assert factor is not None
        is_a = readback.tile.use == "a"
        axis, step = ("cols", result.cols) if is_a else ("rows", result.rows)
        passes = ceil(getattr(readback.tile, axis) / step)
        whole = {axis: passes * step}
        identity = self.matrix(f"{name}_identity", replace(factor, **whole), "row == col")
        out = self.matrix(name, replace(result, **whole))

        def part_of(matrix: Matrix) -> str:
            packing = matrix.tile.element.per_word if matrix.tile.layout == "packed" else 1
            elements = step * (packing if is_a else matrix.at.stride)
            return f"global({matrix.name}{f' + part * {elements}' * (passes > 1)})"

        ones, d = f"{name}_ones", f"{name}_d"
        self.statement(f"// A product with the identity matrix shows what `{tile}` holds.")
        loop = f"for (int part = 0; part < {passes}; ++part)"
        with self.block(loop) if passes > 1 else nullcontext():
            self.declare(ones, factor)
            self.declare(d, result)
            self.statement(_call("joint_matrix_load", ones, part_of(identity), identity.at.stride))
            self.fill(d, 0)
            self.mad(d, *((tile, ones) if is_a else (ones, tile)), d)
            self.statement(
                _call("joint_matrix_store", d, part_of(out), out.at.stride, layout_name(result))
            )
        return replace(out, tile=replace(result, rows=readback.tile.rows, cols=readback.tile.cols))

    def _formula(self, name: str, values: Values) -> str:
        return values if isinstance(values, str) else self.table(name, values, "row", "col")

    def _access(self, function: str, tile: str, matrix: Matrix, form: str, memory: str) -> None:
        buffer = self._copy_to_local_memory(matrix) if memory == "local" else matrix.name
        base = f"{buffer} + {matrix.start}" if matrix.start else buffer
        cast = f"syclex::annotated_ptr<{matrix.cxx_type}>" if memory == "annotated" else memory
        stride = matrix.argument("stride")
        layout = [layout_name(matrix.tile)] if matrix.tile.use == "accumulator" else []
        if form == "checked":
            window = map(matrix.argument, _WINDOW)
            self.statement(_call(function, tile, f"{cast}({base})", stride, *layout, *window))
        elif form == "offset":
            has_indices = matrix.at.row_index or matrix.at.col_index
            row, col = (matrix.argument(each) if has_indices else "0" for each in _WINDOW[2:])
            self.offset_call(function, tile, matrix, row, col, base, cast)
        else:
            self.statement(_call(function, tile, f"{cast}({base})", stride, *layout))

    def _copy_to_local_memory(self, matrix: Matrix) -> str:
        """Guard cells included. Returns the name of the copy."""
        copy = f"{matrix.name}_local"
        self.local_variable(copy, f"aligned_array<{matrix.cxx_type}, {matrix.size}>", "->cells")
        self._copy_by_lanes(matrix.name, copy, matrix.size)
        self.statement("sycl::group_barrier(group);")
        return copy

    def local_variable(self, name: str, cxx_type: str, member: str = ".get()") -> None:
        """Makes `name` a pointer to work-group local memory."""
        allocation = f"sycl::ext::oneapi::group_local_memory_for_overwrite<{cxx_type}>"
        self.statement(f"auto *{name} = {allocation}(item.get_group()){member};")

    def _copy_by_lanes(self, source: str, dest: str, count: int) -> None:
        first, step = "group.get_local_linear_id()", self.sub_group_size
        self.statement(f"for (int i = {first}; i < {count}; i += {step}) {dest}[i] = {source}[i];")


def _call(function: str, *arguments: object) -> str:
    return f"{function}(group, {', '.join(map(str, arguments))});"

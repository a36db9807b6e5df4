"""The reproducer of a generated program, or of a sequence."""

import numpy as np

from ..harness.program_text import ProgramText, value_type
from ..oracle.elements import Array
from ..oracle.evaluation import evaluate
from ..oracle.programs import Matrix, Program
from .matrices import for_each_cell
from .program import OffsetCall
from .tile_program import TileProgram


class _StockText(ProgramText):
    """In DPC++'s own names."""

    intels_namespace = "intel::"
    conversion = "{to}({value})"

    def _pointer(self, matrix: Matrix) -> str:
        return f"local({matrix.name}_local)" if matrix.is_local else f"global({matrix.name})"


class _StockTextWithoutOffsetOverloads(_StockText):
    has_offset_overloads = False


def generated_program(program: Program) -> TileProgram:
    reproducer = TileProgram(program.sub_group_size)
    reproducer.caveats.append("Its inputs follow a formula, where the case's were random.")
    text, plainer = _StockText(program), _StockTextWithoutOffsetOverloads(program)
    if text.arguments:
        reproducer.arguments("int", **text.arguments)
    inputs = {it: _prepare(reproducer, it, seed) for seed, it in enumerate(program.matrices)}
    for line, other in zip(text.lines, plainer.lines, strict=True):
        reproducer.statement(line if line == other else OffsetCall(line, other))
    for matrix, expected in evaluate(program, inputs).items():
        if matrix in program.stored_matrices:
            _check(reproducer, matrix, expected)
    return reproducer


def _prepare(reproducer: TileProgram, matrix: Matrix, seed: int) -> Array:
    """Allocates and fills the matrix, and returns what it holds."""
    name, cxx_type, size = matrix.name, value_type(matrix.element), matrix.rows * matrix.stride
    low, high = matrix.bounds
    reproducer.allocate(name, cxx_type, size)
    # Two moduli, because a short period could make a wrong address give a right value.
    formula = f"(i * i + {7 + 2 * seed} * i) % 1009 % {high - low + 1}{f' - {-low}' * (low < 0)}"
    reproducer.on_host.append(f"for (long i = 0; i < {size}; ++i) {name}[i] = int({formula});")
    if matrix.is_local:
        reproducer.local_variable(f"{name}_local", f"aligned_array<{cxx_type}, {size}>", "->cells")
        _copy(reproducer, name, f"{name}_local", size)
        reproducer.statement("sycl::group_barrier(group);")
    i = np.arange(size).reshape(matrix.rows, matrix.stride)
    values: Array = (i * i + (7 + 2 * seed) * i) % 1009 % (high - low + 1) + low
    return values


def _check(reproducer: TileProgram, matrix: Matrix, expected: Array) -> None:
    name = matrix.name
    if matrix.is_local:
        reproducer.statement("sycl::group_barrier(group);")
        _copy(reproducer, f"{name}_local", name, expected.size)
    wanted = reproducer.table(f"{name}_expected", expected.astype(np.int32), "row", "col")
    check = f'check("{name}", row, col, {name}[row * {matrix.stride} + col], {wanted});'
    reproducer.checks.append(for_each_cell((matrix.rows, matrix.stride), check))


def _copy(reproducer: TileProgram, source: str, dest: str, count: int) -> None:
    loop = f"int i = group.get_local_linear_id(); i < {count}; i += {reproducer.sub_group_size}"
    reproducer.statement(f"for ({loop}) {dest}[i] = {source}[i];")

"""The faults of Intel's graphics compiler that generated programs have found.

A program never changes, so it cannot avoid these. docs/compiler-faults.md describes them.
"""

from collections.abc import Mapping

import numpy as np

from .elements import FP16, Array
from .programs import (
    Apply,
    ApplyTwo,
    Branch,
    Copy,
    Fill,
    Loop,
    Matrix,
    Program,
    Statement,
    Store,
    Variable,
    executed,
    reads,
    walk,
    writes,
)


def risks_a_known_fault(program: Program) -> bool:
    overruns = any(_overruns(program, call) for call in program.calls)
    return overruns or _reads_filled_halves(program) or _merges_a_large_accumulator(program)


def faults_of_program(
    program: Program, actual: Mapping[Matrix, Array], expected: Mapping[Matrix, Array]
) -> list[str]:
    """The names of the faults that account for every wrong element, and otherwise none."""
    is_unexplained = {
        matrix: (actual[matrix].astype(np.float64) != values).ravel()
        for matrix, values in expected.items()
    }
    for call, trip in executed(program.statements):
        if isinstance(call, Store) and _overruns(program, call):
            end = call.placement(trip).offsets(call.tile).max() + 1
            is_unexplained[call.matrix][end : end + call.tile.cols] = False
    return [] if any(map(np.any, is_unexplained.values())) else ["single-row-overrun"]


def _overruns(program: Program, call: Statement) -> bool:
    if not isinstance(call, Store) or program.sub_group_size != 32 or not call.matrix.is_local:
        return False
    return call.tile.rows == 1 and call.layout == "row_major"


def _written_under_a_condition(program: Program) -> set[Variable]:
    """The tiles that a loop or a branch gives a value."""
    blocks = (each for each in walk(program.statements) if isinstance(each, Loop | Branch))
    return {variable for block in blocks for call in walk((block,)) for variable in writes(call)}


def _merges_a_large_accumulator(program: Program) -> bool:
    tiles = (variable.tile for variable in _written_under_a_condition(program))
    return any((tile.use, tile.shape) == ("accumulator", (32, 64)) for tile in tiles)


def _reads_filled_halves(program: Program) -> bool:
    """It fills an accumulator of halves and works on its elements, which may also crash ocloc."""
    filled = {call.variable for call in program.calls if isinstance(call, Fill)}
    elementwise = (call for call in program.calls if isinstance(call, Apply | ApplyTwo | Copy))
    tiles = (it.tile for call in elementwise for it in reads(call) if it in filled)
    return any((tile.use, tile.element) == ("accumulator", FP16) for tile in tiles)

"""The faults of Intel's graphics compiler that generated programs have found.

A program never changes, so it cannot avoid these. docs/compiler-faults.md describes them.
"""

from collections.abc import Mapping

import numpy as np

from .elements import FP16, Array
from .layouts import Tile
from .programs import (
    Apply,
    ApplyTwo,
    Copy,
    Fill,
    Loop,
    Matrix,
    Program,
    Statement,
    Store,
    executed,
    reads,
    walk,
)


def risks_a_known_fault(program: Program) -> bool:
    overruns = any(_overruns(program, call) for call in program.calls)
    return overruns or _may_crash_the_build(program) or _applies_in_a_loop(program)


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


def _applies_in_a_loop(program: Program) -> bool:
    """A loop applies a function to a 32x64 accumulator."""
    loops = (each for each in walk(program.statements) if isinstance(each, Loop))
    applies = (it for loop in loops for it in walk(loop.body) if isinstance(it, Apply | ApplyTwo))
    tiles = (variable.tile for apply in applies for variable in reads(apply))
    return any((tile.use, tile.shape) == ("accumulator", (32, 64)) for tile in tiles)


def _may_crash_the_build(program: Program) -> bool:
    """It fills a 1x64 accumulator of halves, and reads its elements."""
    filled = {call.variable for call in program.calls if isinstance(call, Fill)}
    elementwise = (call for call in program.calls if isinstance(call, Apply | ApplyTwo | Copy))
    read = {variable for call in elementwise for variable in reads(call)}
    return any(variable.tile == Tile("accumulator", FP16, 1, 64) for variable in filled & read)

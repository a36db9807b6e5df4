"""What a program leaves in its matrices. All its values are whole numbers, so nothing rounds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from .elements import Array
from .programs import (
    Apply,
    ApplyTwo,
    Copy,
    Fill,
    Load,
    Mad,
    Matrix,
    Program,
    Statement,
    Store,
    Variable,
    executed,
)

MODULUS = 3

# What an apply makes of an element, given its row and its column.
FUNCTIONS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "increment": lambda x, row, col: x + 1,
    "triple": lambda x, row, col: 3 * x,
    "negate": lambda x, row, col: -x,
    "relu": lambda x, row, col: np.maximum(x, 0),
    "remainder": lambda x, row, col: np.fmod(x, MODULUS),  # with the sign of x, as in C++
    "coordinates": lambda x, row, col: x + 2 * row + col,
}


@dataclass(frozen=True)
class Damage(Statement):
    """No call, but what a compiler's fault does to a tile."""

    variable: Variable
    change: Callable[[Array], Array]


def mix(x: Array, y: Array) -> tuple[Array, Array]:
    """What an apply on two tiles makes of their elements."""
    return x + 2 * y, x + y + 1


def evaluate(
    program: Program, inputs: Mapping[Matrix, Array], dtype: DTypeLike = np.int64
) -> dict[Matrix, Array]:
    memory = {matrix: values.astype(dtype).ravel() for matrix, values in inputs.items()}
    tiles: dict[Variable, Array] = {}
    for call, trip in executed(program.statements):
        match call:
            case Load():
                at = call.placement(trip)
                loaded = memory[call.matrix][at.offsets(call.tile)]
                tiles[call.variable] = np.where(at.inside(call.tile), loaded, 0)
            case Store():
                at = call.placement(trip)
                inside = at.inside(call.tile)
                memory[call.matrix][at.offsets(call.tile)[inside]] = tiles[call.variable][inside]
            case Fill():
                tile = call.variable.tile
                inside = call.window.inside(tile) if call.window else np.ones(tile.shape, bool)
                tiles[call.variable] = np.where(inside, call.value, 0)
            case Mad():
                tiles[call.d] = tiles[call.a] @ tiles[call.b] + tiles[call.c]
            case Apply():
                row, col = np.indices(call.variable.tile.shape)
                tiles[call.variable] = FUNCTIONS[call.function](tiles[call.variable], row, col)
            case ApplyTwo():
                tiles[call.first], tiles[call.second] = mix(tiles[call.first], tiles[call.second])
            case Copy():
                tiles[call.dest] = tiles[call.source]
            case Damage():
                tiles[call.variable] = call.change(tiles[call.variable]).astype(dtype)
    return {matrix: values.reshape(inputs[matrix].shape) for matrix, values in memory.items()}

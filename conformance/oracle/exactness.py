"""Proves, for any inputs, that a program's values stay where their types hold them exactly."""

import numpy as np

from .elements import FP32, INT8, UINT8, Array, Element
from .evaluation import FUNCTIONS, MODULUS, mix
from .programs import (
    Apply,
    ApplyTwo,
    Block,
    Bounds,
    Copy,
    Fill,
    Load,
    Mad,
    Matrix,
    Statement,
    Store,
    Variable,
    executed,
)

Known = dict[Variable | Matrix, Bounds]


def exact_bounds(element: Element) -> Bounds:
    """An int32 is given a float's bounds, because conversions may pass through a float."""
    if element.size == 1:
        return {INT8: (-128, 127), UINT8: (0, 255)}[element]
    highest = 2 << (element.fraction_bits or FP32.fraction_bits)
    return -highest, highest


def first_inexact(block: Block, known: Known) -> Statement | None:
    """The first call that might round or overflow. `known` is brought up to date until then."""
    for call, _ in executed(block):
        for holder, (low, high) in _results(call, known):
            element = holder.element if isinstance(holder, Matrix) else holder.tile.element
            lowest, highest = exact_bounds(element)
            if low < lowest or high > highest:
                return call
            known[holder] = low, high
        # A mad may keep its partial sums in the type of C.
        if isinstance(call, Mad) and known[call.d][1] > exact_bounds(call.c.tile.element)[1]:
            return call
    return None


def _results(call: Statement, known: Known) -> list[tuple[Variable | Matrix, Bounds]]:
    match call:
        case Load():  # the checked forms also give zeros
            return [(call.variable, _spanning(0, *known.get(call.matrix, call.matrix.bounds)))]
        case Store():
            before = known.get(call.matrix, call.matrix.bounds)
            return [(call.matrix, _spanning(*before, *known[call.variable]))]
        case Fill():
            return [(call.variable, _spanning(0, call.value))]
        case Mad():  # no partial sum exceeds this, in whatever order it is taken
            a, b, c = (max(map(abs, known[each])) for each in (call.a, call.b, call.c))
            largest = a * b * call.a.tile.cols + c
            return [(call.d, (-largest, largest))]
        case Apply(function="remainder"):
            low, _ = known[call.variable]
            return [(call.variable, (1 - MODULUS if low < 0 else 0, MODULUS - 1))]
        case Apply():  # the other functions are monotonic in each argument
            rows, cols = call.variable.tile.shape
            corners = _corners(known[call.variable], (0, rows - 1), (0, cols - 1))
            return [(call.variable, _spanning(*FUNCTIONS[call.function](*corners)))]
        case ApplyTwo():
            x, y = mix(*_corners(known[call.first], known[call.second]))
            return [(call.first, _spanning(*x)), (call.second, _spanning(*y))]
        case Copy():
            return [(call.dest, known[call.source])]
    raise TypeError(f"{call} is no call")


def _corners(*bounds: Bounds) -> list[Array]:
    return [axis.ravel() for axis in np.meshgrid(*bounds)]


def _spanning(*values: int) -> Bounds:
    return int(min(values)), int(max(values))

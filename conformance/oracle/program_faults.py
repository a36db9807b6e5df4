"""The faults of Intel's graphics compiler that generated programs have found.

Each is written as what the compiler makes of a program. It accounts for a wrong result if that
miscompiled program gives the result. The names are headings of docs/compiler-faults.md.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from .elements import FP16, Array
from .evaluation import Damage, evaluate
from .programs import (
    Apply,
    ApplyTwo,
    Block,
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

# What a program becomes, with the names of the faults that make it so.
Miscompiled = tuple[list[str], Program]


def risks_a_known_fault(program: Program) -> bool:
    overruns = any(_overruns(program, call) for call in program.calls)
    return overruns or bool(_filled_halves(program) or _merged_large_accumulators(program))


@dataclass(frozen=True)
class Diagnosis:
    """Of a program that has run, and has left wrong results in its matrices."""

    program: Program
    inputs: Mapping[Matrix, Array]
    results: Mapping[Matrix, Array]

    def known_faults(self) -> list[str]:
        """Those that give these very results, but for a few elements that they leave undefined."""
        if self._is_an_overrun():
            return ["single-row-overrun"]
        return self._first_that_fits(_with_predictable_results(self.program))

    def possible_faults(self) -> list[str]:
        """Those that can put anything into a tile on which all the wrong elements depend."""
        return self._first_that_fits(_with_lost_tiles(self.program))

    def _first_that_fits(self, suspects: Iterator[Miscompiled]) -> list[str]:
        fitting = (names for names, it in suspects if not _any(self._departures_from(it)))
        return next(fitting, [])

    def _departures_from(self, program: Program) -> dict[Matrix, Array]:
        """A NaN stands for an undefined value, and spreads to all that is computed from it."""
        with np.errstate(invalid="ignore", over="ignore"):
            return {
                matrix: ((_without_nans(self.results[matrix]) != it) & ~np.isnan(it)).ravel()
                for matrix, it in evaluate(program, self.inputs, np.float64).items()
            }

    def _is_an_overrun(self) -> bool:
        is_unexplained = self._departures_from(self.program)
        for call, trip in executed(self.program.statements):
            if isinstance(call, Store) and _overruns(self.program, call):
                end = call.placement(trip).offsets(call.tile).max() + 1
                is_unexplained[call.matrix][end : end + call.tile.cols] = False
        return not _any(is_unexplained)


def _without_nans(values: Array) -> Array:
    """A NaN that a device gives, or should give, is a definite result. It becomes an infinity."""
    values = values.astype(np.float64)
    return np.where(np.isnan(values), np.inf, values)


def _any(masks: Mapping[Matrix, Array]) -> bool:
    return any(map(np.any, masks.values()))


def _with_predictable_results(program: Program) -> Iterator[Miscompiled]:
    odd_tiles = _accumulators_of_32_lanes(program, rows=(3, 7))
    yield ["odd-rows-last-element"], _damaging(program, odd_tiles, _lose_last_element)
    for miscompiled in _with_halves_as_integers(program):
        yield ["fill-half-as-integers"], miscompiled
    for miscompiled in _with_a_choice_reversed(program):
        yield ["large-accumulator-merge"], miscompiled
    for miscompiled in _with_an_early_exit_copy(program):
        yield ["loop-exit-copy"], miscompiled
        if odd_tiles:
            both = _damaging(miscompiled, odd_tiles, _lose_last_element)
            yield ["odd-rows-last-element", "loop-exit-copy"], both


def _with_lost_tiles(program: Program) -> Iterator[Miscompiled]:
    single_rows = _accumulators_of_32_lanes(program, rows=(1,)) & _merged(program)
    at_risk = {
        "large-accumulator-merge": _merged_large_accumulators(program),
        "fill-half-as-integers": _filled_halves(program),
        "single-row-wide-move": single_rows,
    }
    for name, variables in at_risk.items():
        yield [name], _damaging(program, variables, lambda tile: np.full(tile.shape, np.nan))


# The tiles that each fault can reach


def _overruns(program: Program, call: Statement) -> bool:
    if not isinstance(call, Store) or program.sub_group_size != 32 or not call.matrix.is_local:
        return False
    return call.tile.rows == 1 and call.layout == "row_major"


def _written_in(statement: Statement) -> set[Variable]:
    return {variable for call in walk((statement,)) for variable in writes(call)}


def _merged(program: Program) -> set[Variable]:
    """The tiles that a loop or a branch gives a value."""
    blocks = (each for each in walk(program.statements) if isinstance(each, Loop | Branch))
    return {variable for block in blocks for variable in _written_in(block)}


def _merged_large_accumulators(program: Program) -> set[Variable]:
    large = "accumulator", (32, 64)
    return {it for it in _merged(program) if (it.tile.use, it.tile.shape) == large}


def _filled_halves(program: Program) -> set[Variable]:
    """The accumulators of halves that it fills and works on, which may also crash ocloc."""
    filled = {call.variable for call in program.calls if isinstance(call, Fill)}
    elementwise = (call for call in program.calls if isinstance(call, Apply | ApplyTwo | Copy))
    read = filled.intersection(it for call in elementwise for it in reads(call))
    return {it for it in read if (it.tile.use, it.tile.element) == ("accumulator", FP16)}


def _accumulators_of_32_lanes(program: Program, rows: Collection[int]) -> set[Variable]:
    variables = program.variables if program.sub_group_size == 32 else []
    return {it for it in variables if it.tile.use == "accumulator" and it.tile.rows in rows}


# What each fault makes of a program


def _rewritten(program: Program, rewrite: Callable[[Statement], Block]) -> Program:
    def block(statements: Block) -> Block:
        return tuple(inside(new) for old in statements for new in rewrite(old))

    def inside(each: Statement) -> Statement:
        if isinstance(each, Loop):
            return replace(each, body=block(each.body))
        if isinstance(each, Branch):
            return replace(each, then=block(each.then), otherwise=block(each.otherwise))
        return each

    return replace(program, statements=block(program.statements))


def _replacing(program: Program, old: Statement, *new: Statement) -> Program:
    return _rewritten(program, lambda each: new if each is old else (each,))


def _damaging(
    program: Program, variables: Collection[Variable], change: Callable[[Array], Array]
) -> Program:
    """It changes every value that a call gives to one of the tiles."""

    def followed_by_damage(call: Statement) -> Block:
        return call, *(Damage(call.number, it, change) for it in writes(call) if it in variables)

    return _rewritten(program, followed_by_damage)


def _lose_last_element(tile: Array) -> Array:
    damaged = tile.astype(np.float64)
    damaged[-1, -1] = np.nan
    return damaged


def _with_halves_as_integers(program: Program) -> Iterator[Program]:
    """An apply's result is converted from an integer, or to one, in place of a bit cast."""
    conversions: list[Callable[[Array], Array]] = [
        lambda tile: tile.astype(np.float16).view(np.int16).astype(np.float16),
        lambda tile: _without_nans(tile.astype(np.int16).view(np.float16)),
    ]
    filled = _filled_halves(program)
    for call in program.calls:
        if isinstance(call, Apply) and call.variable in filled:
            for convert in conversions:
                yield _replacing(program, call, call, Damage(call.number, call.variable, convert))


def _with_a_choice_reversed(program: Program) -> Iterator[Program]:
    large = _merged_large_accumulators(program)
    for each in walk(program.statements):
        if isinstance(each, Branch) and large & _written_in(each):
            yield _replacing(program, each, replace(each, then=each.otherwise, otherwise=each.then))


def _with_an_early_exit_copy(program: Program) -> Iterator[Program]:
    """One accumulator takes another's value between two trips of a loop."""
    # Only a tile that shares a call with another of its kind has been seen to take part.
    related = {
        one
        for call in program.calls
        for one, other in permutations({*reads(call), *writes(call)}, 2)
        if one.tile.use == other.tile.use == "accumulator"
    }
    for loop in walk(program.statements):
        if isinstance(loop, Loop) and not loop.is_constant:
            for source, dest in permutations(related & _written_in(loop), 2):
                if source.tile.shape == dest.tile.shape:
                    copy = Copy(loop.number, source, dest)
                    between_trips = Branch(loop.number, loop.trips - 1, (copy,), ())
                    body = *loop.body, between_trips
                    yield _replacing(program, loop, replace(loop, body=body))

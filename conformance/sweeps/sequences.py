"""A few calls in a row, mostly with a loop or a branch, on each accumulator.

Each sequence is the heart of a generated program that failed. Here it meets every type and shape,
which shows how far the fault goes.
"""

from collections.abc import Callable
from functools import partial

from pyjm.testing import Case

from ..generator.accesses import SMALL
from ..generator.envelope import Envelope
from ..harness.programs import kernel_of
from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product
from ..oracle.programs import (
    Access,
    Apply,
    Block,
    Branch,
    Copy,
    Fill,
    Load,
    Loop,
    Mad,
    Matrix,
    Program,
    Statement,
    Store,
    Variable,
)
from ..oracle.rules import LINE_BYTES, round_up
from .sweep import Entries, Sweep, over_sweep, products_of

_TRIPS = 3
_UNNUMBERED = 0  # only shrinking needs a statement's number


class _Calls:
    """The tiles of one product, and the calls on them. A and B hold ones."""

    def __init__(self, product: Product) -> None:
        self._a, self._b, self.c, self.d = (Variable(name, product.tile(name)) for name in "abcd")

    def load(self, variable: Variable) -> Statement:
        return _access(Load, variable, f"{variable.name}_in")

    def store(self, variable: Variable) -> Statement:
        return _access(Store, variable, f"{variable.name}_out")

    def fill(self, variable: Variable, value: int) -> Statement:
        return Fill(_UNNUMBERED, variable, value)

    def fill_operands(self) -> Block:
        return self.fill(self._a, 1), self.fill(self._b, 1)

    def mad(self, d: Variable, c: Variable) -> Statement:
        return Mad(_UNNUMBERED, d, self._a, self._b, c)

    def negate(self, variable: Variable) -> Statement:
        return Apply(_UNNUMBERED, variable, "negate")

    def copy(self, source: Variable, dest: Variable) -> Statement:
        return Copy(_UNNUMBERED, source, dest)

    def loop(self, *body: Statement) -> Statement:
        return Loop(_UNNUMBERED, _TRIPS, body)

    def branch(self, call: Statement, *, is_taken: bool) -> Statement:
        return Branch(_UNNUMBERED, int(is_taken), (call,), ())


def _access(kind: type[Access], variable: Variable, matrix_name: str) -> Access:
    tile = variable.tile
    stride = round_up(tile.element, tile.cols, LINE_BYTES)
    matrix = Matrix(matrix_name, tile.element, tile.rows, stride, (-SMALL, SMALL))
    return kind(_UNNUMBERED, variable, matrix, "row_major", "regular", Placement(stride))


def _apply_after_fill(calls: _Calls) -> Block:
    c = calls.c
    return calls.fill(c, 2), calls.negate(c), calls.store(c)


def _fill_in_branch(calls: _Calls) -> Block:
    c = calls.c
    return calls.fill(c, 2), calls.branch(calls.fill(c, 1), is_taken=True), calls.store(c)


def _fill_in_skipped_branch(calls: _Calls) -> Block:
    c = calls.c
    skipped = calls.branch(calls.fill(c, 0), is_taken=False)
    return calls.load(c), calls.negate(c), skipped, calls.store(c)


def _mad_in_loop(calls: _Calls) -> Block:
    c = calls.c
    return *calls.fill_operands(), calls.load(c), calls.loop(calls.mad(c, c)), calls.store(c)


def _mads_on_both(calls: _Calls, *, copy_first: bool) -> Block:
    """The copy gets two mads in each trip, so that it comes to differ from its source."""
    c, d = calls.c, calls.d
    opening = *calls.fill_operands(), calls.load(c), calls.copy(c, d)
    loop = calls.loop(*(calls.mad(it, it) for it in ((d, d, c) if copy_first else (c, d, d))))
    return *opening, loop, calls.store(c), calls.store(d)


def _copy_in_loop(calls: _Calls) -> Block:
    c, d = calls.c, calls.d
    opening = *calls.fill_operands(), calls.load(c), calls.mad(d, c)
    return *opening, calls.loop(calls.copy(c, d)), calls.store(c), calls.store(d)


_SEQUENCES: dict[str, Callable[[_Calls], Block]] = {
    "apply_after_fill": _apply_after_fill,
    "fill_in_branch": _fill_in_branch,
    "fill_in_skipped_branch": _fill_in_skipped_branch,
    "mad_in_loop": _mad_in_loop,
    "mads_on_copy_then_source": partial(_mads_on_both, copy_first=True),
    "mads_on_source_then_copy": partial(_mads_on_both, copy_first=False),
    "copy_in_loop": _copy_in_loop,
}

# Each of these meets another fault of Intel's graphics compiler.
_QUICK_ON_PVC = {
    "sequences.fp16.8x16.sg16.apply_after_fill",
    "sequences.fp32.32x64.sg16.fill_in_branch",
    "sequences.fp32.8x16.sg16.mads_on_copy_then_source",
    "sequences.fp32.3x16.sg32.copy_in_loop",
}


@over_sweep
def sequences(sweep: Sweep) -> Entries:
    sample = _largest_float_accumulator(sweep), sweep.default_sub_group_size, "mad_in_loop"
    for size in sweep.engine.sub_group_sizes:
        for tile, product in _products_by_accumulator(Envelope(sweep.engine, size)).items():
            for name, statements_of in _SEQUENCES.items():
                case_id = f"sequences.{tile.element.name}.{tile.rows}x{tile.cols}.sg{size}.{name}"
                is_sample = (tile, size, name) == sample or case_id in _QUICK_ON_PVC
                if sweep.quick and not is_sample:
                    continue
                program = Program(size, statements_of(_Calls(product)))
                cell = f"sequences: {sweep.family_of(tile).label}", f"{name} sg{size}"
                kernel = kernel_of(case_id, program)
                yield Case(case_id, {"program": program}, kernel=kernel, cell=cell)


def _largest_float_accumulator(sweep: Sweep) -> Tile:
    """Of those that one instruction multiplies."""
    return next(it for it in sweep.representatives() if it.use == "accumulator").tiles()[0]


def _products_by_accumulator(envelope: Envelope) -> dict[Tile, Product]:
    """For each accumulator, the first product that has it as both C and D."""
    found: dict[Tile, Product] = {}
    for combination in envelope.engine.combinations:
        for product in products_of(combination):
            if product.tile("c") == product.tile("d") and envelope.allows_product(product):
                found.setdefault(product.tile("c"), product)
    return found

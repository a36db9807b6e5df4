"""joint_matrix_fill and joint_matrix_fill_checked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from .case import Case, Context, by_our_reading
from .citations import OPERAND_FILL_WINDOW
from .harness.compare import expect_equal, naming
from .harness.cxx import arguments, kind, tile_call
from .harness.elementwise import Subject, subjects
from .harness.memory import upload
from .harness.values import distinct_values
from .oracle.compiler_faults import faults_of_checked_fill, faults_of_fill
from .oracle.elements import FP32, Array
from .oracle.layouts import Placement, Tile
from .sweeps.placements import variants
from .sweeps.sweep import EmptyCell, Sweep


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for each in subjects(sweep, "fill", "regular"):
        yield from _regular(each) if isinstance(each, Subject) else [each]
    for each in subjects(sweep, "fill", "checked") if sweep.engine.has_block_io else ():
        yield from _checked(each) if isinstance(each, Subject) else [each]


def _values(tile: Tile) -> dict[str, float | None]:
    """None stands for a random one. A and B are seen through sums, which would spread a NaN."""
    values: dict[str, float | None] = {"random": None, "zero": 0}
    if tile.element.is_integer:
        limits = np.iinfo(tile.element.dtype)
        return values | {"largest": limits.max} | ({"least": limits.min} if limits.min else {})
    if tile.use == "accumulator":
        values |= {"nan": np.nan, "minus_infinity": -np.inf}
    return values | ({"minus_zero": -0.0} if tile.element == FP32 else {})


def _regular(subject: Subject) -> Iterator[Case]:
    function = f"fill<{kind(subject.tile)}, {subject.witness.cxx}>"
    kernel = subject.kernel(function, ["value"], [tile_call("fill", subject.tile, subject.size)])
    for name, value in _values(subject.tile).items():
        run = partial(_run, subject, value, None)
        yield Case(f"{subject.stem}.{name}", "fill", subject.cell, run, kernel)


def _checked(subject: Subject) -> Iterator[Case]:
    tile = subject.tile
    calls = [tile_call("fill", tile, subject.size, form) for form in ("checked", "regular")]
    function = f"fill_checked<{kind(tile)}, {subject.witness.cxx}>"
    kernel = subject.kernel(function, ["value"], calls, placed=True)
    reading = None if tile.use == "accumulator" else OPERAND_FILL_WINDOW
    for variant in variants(replace(tile, layout="row_major"), "checked", has_block_io=True):
        if variant.rule in (None, "width-multiple"):  # a fill has no stride and no address
            run = partial(_run, subject, None, variant.at)
            name = f"{subject.stem}.{variant.name}"
            yield Case(name, "fill-checked", subject.cell, run, kernel, reading)


def _run(subject: Subject, value: float | None, window: Placement | None, context: Context) -> None:
    tile = subject.tile
    if value is None:
        given = distinct_values(context.rng, tile.element, 1)
    else:
        given = tile.element.cast([value])
    buffer = upload(context.target.queue, given)
    expected = np.full(tile.shape, given[0])
    signed_zero = tile.element == FP32
    if window is None:
        actual = subject.observe(context, [buffer.pointer])
        with naming(partial(faults_of_fill, tile, given, actual)):
            expect_equal(actual, expected, signed_zero=signed_zero)
        return
    actual = subject.observe(context, [buffer.pointer], arguments(window))
    expected[~window.inside(replace(tile, layout="row_major"))] = 0
    agreed = expected
    if tile.use != "accumulator":
        # A doubtful cell may be filled or zeroed, but can hold nothing else.
        is_allowed = _doubtful_cells(tile, window) & ((actual == given[0]) | (actual == 0))
        agreed = np.where(is_allowed, actual, expected)
    with naming(partial(faults_of_checked_fill, tile, given, actual, agreed)):
        expect_equal(actual, agreed, signed_zero=signed_zero, note=window)
    with by_our_reading():
        expect_equal(actual, expected, note=window)


def _doubtful_cells(tile: Tile, window: Placement) -> Array:
    """Those that are inside the window by one way of counting, and outside it by another."""
    assert window.extent is not None
    height, width = window.extent
    logical_row, logical_col = np.indices(tile.shape)
    stored_row, stored_col = tile.stored_positions()
    ways_of_counting = [
        (logical_row, logical_col),  # in logical elements, as we do
        (stored_row, stored_col),  # in storage
        (stored_row, stored_col // tile.element.per_word),  # in words of storage
    ]
    inside = [
        (window.row_index + row < height) & (window.col_index + col < width)
        for row, col in ways_of_counting
    ]
    doubtful: Array = np.any(inside, axis=0) & ~np.all(inside, axis=0)
    return doubtful

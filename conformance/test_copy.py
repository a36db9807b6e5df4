"""joint_matrix_copy: between equal tiles, and across types, uses and layouts."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial

import numpy as np
from numpy.random import Generator

from .case import Case, Context, by_our_reading
from .citations import MIXED_OWNERSHIP
from .harness.compare import expect_equal, expect_same_values
from .harness.cxx import kind, tile_call
from .harness.elementwise import Subject, subjects
from .harness.memory import PlainArea
from .harness.readback import Witness
from .harness.values import fingerprints, small_integers
from .oracle.elements import BF16, FP32, INT8, Array
from .oracle.layouts import Tile
from .sweeps.sweep import EmptyCell, Sweep, tile_id

Inputs = Callable[[Generator, Tile, Tile], list[Array]]


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for each in subjects(sweep, "copy", "same"):
        yield from _cases_of(each.tile, each) if isinstance(each, Subject) else [each]
    size = sweep.default_size
    for change, source, dest, reading in _conversions(sweep):
        is_quick = {source.element, dest.element} <= {FP32, BF16, INT8} and change != "layout"
        if is_quick or not sweep.quick:
            stem = f"copy.{change}.{tile_id(source)}.to.{tile_id(dest)}.sg{size}"
            cell = f"copy: {sweep.family_of(source).label}", f"{change} sg{size}"
            subject = Subject(stem, cell, Witness.of(sweep, dest), size)
            yield from _cases_of(source, subject, reading)


def _conversions(sweep: Sweep) -> Iterator[tuple[str, Tile, Tile, str | None]]:
    """To and from the fp32 accumulator, and between the 8-bit types: all that share a shape."""
    base = [family.tiles()[0] for family in sweep.families if family.is_base]
    for source in base:
        for dest in base:
            elements = source.element, dest.element
            is_wanted = FP32 in elements or all(element.size == 1 for element in elements)
            if source != dest and source.shape == dest.shape and is_wanted:
                yield "type" if source.use == dest.use else "use", source, dest, None
    for family in sweep.featured():
        for layout in family.layouts[1:] if family.use != "accumulator" else ():
            yield "layout", family.tiles()[0], family.tiles(layout)[0], None
    narrow, wide = Tile("a", INT8, 1, 32), Tile("a", BF16, 1, 32)
    if sweep.has(narrow) and sweep.has(wide):
        yield "type", narrow, wide, MIXED_OWNERSHIP


def _cases_of(source: Tile, subject: Subject, reading: str | None = None) -> Iterator[Case]:
    dest = subject.tile
    calls = [tile_call("copy", tile, subject.size) for tile in (source, dest)]
    calls.append(tile_call("load", source, subject.size))
    function = f"copy<{kind(source)}, {kind(dest)}, {subject.witness.cxx}>"
    kernel = subject.kernel(function, ["input"], calls)
    inputs: dict[str, Inputs] = {"exact": _exact}
    if source.element == FP32 and dest.element.size == 2:
        inputs["rounding"] = _near_ties
    for name, make in inputs.items():
        run = partial(_run, source, subject, make, reading)
        yield Case(f"{subject.stem}.{name}", "copy", subject.cell, run, kernel, reading)


def _exact(rng: Generator, source: Tile, dest: Tile) -> list[Array]:
    if source.element == dest.element or (source.element.size, dest.element) == (2, FP32):
        return [values for _, values in fingerprints(rng, source.element, source.shape)]
    values = small_integers(rng, source.element, source.shape, 127)
    return [np.abs(values) if dest.element.dtype.kind == "u" else values]


def _near_ties(rng: Generator, source: Tile, dest: Tile) -> list[Array]:
    """Halfway between two values of the narrow type, and one fp32 ulp to either side."""
    ulp = dest.element.ulp
    ties = 1 + (rng.integers(round(1 / ulp), size=source.shape) + 0.5) * ulp
    nudged = ties + rng.integers(-1, 2, source.shape) * FP32.ulp
    return [FP32.cast(nudged * rng.choice((-8, -1, 0.25, 2), source.shape))]


def _run(
    source: Tile, subject: Subject, make: Inputs, reading: str | None, context: Context
) -> None:
    for values in make(context.rng, source, subject.tile):
        area = PlainArea(context.target.queue, source).write(values)
        actual, expected = (
            subject.observe(context, [area.pointer]),
            subject.tile.element.cast(values),
        )
        if reading:  # pairing elements otherwise would move values, but not change them
            expect_same_values(actual, expected)
        with by_our_reading() if reading else nullcontext():
            expect_equal(actual, expected)

"""joint_matrix_apply: on one tile, on two, and with coordinates."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

import numpy as np

from .case import Case, Context, Mismatch, by_our_reading
from .citations import MIXED_OWNERSHIP
from .harness.compare import bits_of, expect_equal, expect_same_values
from .harness.cxx import entry_point, kind, tile_call
from .harness.elementwise import Subject, subjects
from .harness.memory import PlainArea, download, upload
from .harness.readback import Observation, Witness
from .harness.values import fingerprints, small_integers
from .oracle.elements import BF16, FP16, FP32, INT8, INT32
from .oracle.layouts import Tile
from .sweeps.sweep import EmptyCell, Sweep, tile_id

_LIMIT = 40  # three times this, and 1, is exact in every type


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for each in subjects(sweep, "apply", "one"):
        yield _on_one(each) if isinstance(each, Subject) else each
    for each in subjects(sweep, "apply", "two"):
        yield _on_two(each, each.witness) if isinstance(each, Subject) else each
    yield from _on_two_types(sweep)
    for each in subjects(sweep, "apply", "coordinates", every_layout=True):
        yield _with_coordinates(each) if isinstance(each, Subject) else each


def _on_one(subject: Subject) -> Case:
    calls = [tile_call(call, subject.tile, subject.size) for call in ("apply", "load")]
    kernel = subject.kernel(f"apply<{kind(subject.tile)}, {subject.witness.cxx}>", ["input"], calls)
    return Case(subject.stem, "apply", subject.cell, partial(_run_one, subject), kernel)


def _run_one(subject: Subject, context: Context) -> None:
    values = small_integers(context.rng, subject.tile.element, subject.tile.shape, _LIMIT)
    source = PlainArea(context.target.queue, subject.tile).write(values)
    expect_equal(subject.observe(context, [source.pointer]), 2 * values.astype(np.float64) + 1)


def _on_two_types(sweep: Sweep) -> Iterator[Case]:
    m, n, _ = sweep.engine.combinations[0].largest
    pairs = [
        *((Tile("accumulator", FP32, m, n), other, None) for other in (INT32, BF16, FP16)),
        (Tile("a", BF16, 1, 32), INT8, MIXED_OWNERSHIP),
    ]
    for first, element, reading in pairs:
        second = Tile(first.use, element, *first.shape)
        if sweep.has(first) and sweep.has(second) and not (sweep.quick and element == FP16):
            stem = f"apply.two.{tile_id(first)}.with_{element.name}.sg{sweep.default_size}"
            cell = f"apply: {sweep.family_of(first).label}", f"two sg{sweep.default_size}"
            subject = Subject(stem, cell, Witness.of(sweep, first), sweep.default_size)
            yield _on_two(subject, Witness.of(sweep, second), reading)


def _on_two(subject: Subject, second: Witness, reading: str | None = None) -> Case:
    pair, size = (subject.witness, second), subject.size
    names = "x, y, x_selectors, x_results, y_selectors, y_results"
    kinds = ", ".join(f"{kind(each.tile)}, {each.cxx}" for each in pair)
    calls = [tile_call(call, each.tile, size) for call in ("apply_two", "load") for each in pair]
    kernel = entry_point(
        subject.stem,
        "void *" + names.replace(", ", ", void *"),
        f"suite::apply_two<{kinds}>({names})",
        size,
        [*calls, *subject.witness.operations(size), *second.operations(size)],
    )
    run = partial(_run_two, pair, size, reading)
    return Case(subject.stem, "apply-two", subject.cell, run, kernel, reading)


def _run_two(
    pair: tuple[Witness, Witness], size: int, reading: str | None, context: Context
) -> None:
    queue = context.target.queue
    tiles = [each.tile for each in pair]
    values = [small_integers(context.rng, tile.element, tile.shape, _LIMIT) for tile in tiles]
    inputs = [PlainArea(queue, tile).write(each) for tile, each in zip(tiles, values, strict=True)]
    first, second = (Observation(queue, each) for each in pair)
    pointers = [*(area.pointer for area in inputs), *first.pointers, *second.pointers]
    context.kernel.launch(queue, (size,), (size,), pointers)
    x, y = (each.astype(np.float64) for each in values)
    new_x, new_y = (each.read().astype(np.float64) for each in (first, second))
    if reading:  # however the elements are paired, each meets one element of the other tile
        expect_same_values(new_x - 2 * x, y, note="They are what the first tile's elements met.")
        expect_same_values(new_y - 2 * y - 1, x, note="They are what the second tile's met.")
    with by_our_reading() if reading else nullcontext():
        expect_equal(new_x, 2 * x + y, note="This is the first tile.")
        expect_equal(new_y, x + 2 * y + 1, note="This is the second tile.")


def _with_coordinates(subject: Subject) -> Case:
    calls = [tile_call(call, subject.tile, subject.size) for call in ("apply_coordinates", "load")]
    function = f"apply_coordinates<{kind(subject.tile)}, {subject.witness.cxx}>"
    kernel = subject.kernel(function, ["input", "table"], calls)
    run = partial(_run_coordinates, subject)
    return Case(subject.stem, "apply-coordinates", subject.cell, run, kernel)


def _run_coordinates(subject: Subject, context: Context) -> None:
    tile, queue = subject.tile, context.target.queue
    for guard, values in fingerprints(context.rng, tile.element, (2 * tile.rows, tile.cols)):
        held, offered = np.split(values, 2)
        before = np.append(offered, guard)
        source, table = PlainArea(queue, tile).write(held), upload(queue, before)
        taken = subject.observe(context, [source.pointer, table.pointer])
        after = download(table, before)
        if bits_of(after)[-1] != bits_of(before)[-1]:
            raise Mismatch(f"the function got coordinates outside the {tile.rows}×{tile.cols} tile")
        note = "These are the values that the function got, at the coordinates that it got."
        expect_equal(after[:-1].reshape(tile.shape), held, note=note)
        expect_equal(taken, offered, note="This is the tile, after the function wrote to it.")

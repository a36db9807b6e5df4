"""The cases of joint_matrix_copy: between equal tiles, and across types, uses and layouts."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from pyjm.testing import Case

from ..harness.cxx import call_on
from ..harness.values import distinct_tiles, small_integers
from ..oracle.elements import BF16, FP32, INT8, Array
from ..oracle.layouts import Tile
from .elementwise import TileUnderTest, on_each_tile
from .interpretations import MIXED_OWNERSHIP
from .sweep import Entries, Sweep, over_sweep, tile_id

MakeInputs = Callable[[Generator, Tile, Tile], list[Array]]  # from the source and the destination


@over_sweep
def copies(sweep: Sweep) -> Entries:
    yield from on_each_tile(sweep, "copy", "same", lambda dest: _with_each_input(dest.tile, dest))
    size = sweep.default_sub_group_size
    for change, source, dest, interpretation in _conversions(sweep):
        is_quick = {source.element, dest.element} <= {FP32, BF16, INT8} and change != "layout"
        if is_quick or not sweep.quick:
            id_prefix = f"copy.{change}.{tile_id(source)}.to.{tile_id(dest)}.sg{size}"
            cell = f"copy: {sweep.family_of(source).label}", f"{change} sg{size}"
            tested = TileUnderTest(id_prefix, cell, sweep.readback_of(dest), size)
            yield from _with_each_input(source, tested, interpretation)


def _conversions(sweep: Sweep) -> Iterator[tuple[str, Tile, Tile, str | None]]:
    """What changes, the source, the destination, and the interpretation that the copy rests on."""
    # To and from the fp32 accumulator, and between the 8-bit types: all that share a shape.
    base_tiles = [family.tiles()[0] for family in sweep.families if family.is_base]
    for source, dest in product(base_tiles, repeat=2):
        elements = source.element, dest.element
        is_wanted = FP32 in elements or all(element.size == 1 for element in elements)
        if source != dest and source.shape == dest.shape and is_wanted:
            yield "type" if source.use == dest.use else "use", source, dest, None
    for family in sweep.representatives():
        if family.use != "accumulator":
            for layout in family.layouts[1:]:
                yield "layout", family.tiles()[0], family.tiles(layout)[0], None
    narrow, wide = Tile("a", INT8, 1, 32), Tile("a", BF16, 1, 32)
    if sweep.has(narrow) and sweep.has(wide):
        yield "type", narrow, wide, MIXED_OWNERSHIP


def _with_each_input(
    source: Tile, dest: TileUnderTest, interpretation: str | None = None
) -> Iterator[Case]:
    calls = [call_on("copy", source), call_on("copy", dest.tile), call_on("load", source)]
    kernel = dest.kernel("copy", ["input"], calls, source=source)
    inputs: dict[str, MakeInputs] = {"exact": _exact}
    if source.element == FP32 and dest.tile.element.size == 2:
        inputs["rounding"] = _near_ties
    for name, make_inputs in inputs.items():
        yield Case(
            f"{dest.id_prefix}.{name}",
            {"source": source, "readback": dest.readback, "make_inputs": make_inputs},
            kernel=kernel,
            cell=dest.cell,
            interpretation=interpretation,
        )


def _exact(rng: Generator, source: Tile, dest: Tile) -> list[Array]:
    if source.element == dest.element or (source.element.size, dest.element) == (2, FP32):
        return [values for _, values in distinct_tiles(rng, source.element, source.shape)]
    values = small_integers(rng, source.element, source.shape, 127)
    return [np.abs(values) if dest.element.dtype.kind == "u" else values]


def _near_ties(rng: Generator, source: Tile, dest: Tile) -> list[Array]:
    """Halfway between two values of the narrow type, and one fp32 ulp to either side."""
    ulp = dest.element.ulp
    ties = 1 + (rng.integers(round(1 / ulp), size=source.shape) + 0.5) * ulp
    nudged = ties + rng.integers(-1, 2, source.shape) * FP32.ulp
    return [FP32.cast(nudged * rng.choice((-8, -1, 0.25, 2), source.shape))]

"""The cases of joint_matrix_fill and joint_matrix_fill_checked."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyjm.testing import Case

from ..harness.cxx import call_on
from ..oracle.elements import FP32
from ..oracle.layouts import Tile
from .elementwise import TileUnderTest, on_each_tile
from .interpretations import OPERAND_FILL_WINDOW
from .placements import variants
from .sweep import Entries, Sweep, over_sweep


@over_sweep
def fills(sweep: Sweep) -> Entries:
    return on_each_tile(sweep, "fill", "regular", _with_each_value)


@over_sweep
def checked_fills(sweep: Sweep) -> Entries:
    if not sweep.engine.has_block_io:
        return []
    return on_each_tile(sweep, "fill", "checked", _with_each_window)


def _with_each_value(tested: TileUnderTest) -> Iterator[Case]:
    kernel = tested.kernel("fill", ["value"], [call_on("fill", tested.tile)])
    for name, value in _values(tested.tile).items():
        arguments = {"readback": tested.readback, "value": value}
        yield Case(f"{tested.id_prefix}.{name}", arguments, kernel=kernel, cell=tested.cell)


def _values(tile: Tile) -> dict[str, float | None]:
    """None stands for a random one."""
    values: dict[str, float | None] = {"random": None, "zero": 0}
    if tile.element.is_integer:
        limits = np.iinfo(tile.element.dtype)
        values["largest"] = limits.max
        if limits.min < 0:
            values["least"] = limits.min
    elif tile.use == "accumulator":  # A and B are read back through sums, which would spread a NaN
        values |= {"nan": np.nan, "minus_infinity": -np.inf}
    if tile.element == FP32:
        values["minus_zero"] = -0.0
    return values


def _with_each_window(tested: TileUnderTest) -> Iterator[Case]:
    tile = tested.tile
    calls = [call_on("fill", tile, "checked"), call_on("fill", tile)]
    kernel = tested.kernel("fill_checked", ["value"], calls, takes_placement=True)
    for variant in variants(replace(tile, layout="row_major"), "checked", has_block_io=True):
        if variant.rule in (None, "width-multiple"):  # a fill has no stride and no address
            yield Case(
                f"{tested.id_prefix}.{variant.name}",
                {"readback": tested.readback, "window": variant.at},
                kernel=kernel,
                cell=tested.cell,
                interpretation=None if tile.use == "accumulator" else OPERAND_FILL_WINDOW,
            )

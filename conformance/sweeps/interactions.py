"""The cases in which the factors of a mad meet: every legal pair of their values is in one.

The covering arrays are stored, because case IDs are kept for good. tools/covering_arrays.py adds
to them. An engine that has no file yet gets an array that is found as its cases are listed.
"""

from functools import cache
from pathlib import Path

from numpy.random import Generator

from pyjm.testing import Case

from ..harness.interactions import CONSTANTS, RoutedMad
from ..oracle.combinations import ENGINES, Engine
from ..oracle.elements import BF16, FP16, FP32, INT8, INT32, UINT8
from ..oracle.interactions import FILLS, Interaction, Route, legal_routes, tile_in_memory
from ..oracle.layouts import Placement, Tile
from ..oracle.products import Product
from ..oracle.rules import LINE_BYTES
from .factors import MODULE, id_of, interaction_of
from .operands import Operands, datasets
from .placements import padded_stride, placement_named
from .sweep import Entries, Sweep, is_base, over_sweep

_FOLDER = Path(__file__).with_name("covering_arrays")

# No larger in magnitude than the constants, except for C.
_RUN_TIME_VALUES = {"a": (-2, -1, 1), "b": (-2, -1, 1), "c": (-4, -3, 4)}

# The quick level's cases, for the engines that have these types and routes.
_SAMPLES = {
    (INT8, UINT8, INT32, INT32): (
        Route("applied", "row_major", "offset", "global"),
        Route("filled", "packed"),
        Route("copied", "row_major", "regular", "local"),
        Route("in_place", "row_major", "regular", "global"),
    ),
    (BF16, BF16, FP32, FP32): (
        Route("mad", "row_major", "regular", "global"),
        Route("copied", "packed", "checked", "global"),
        Route("mad", "row_major", "offset", "global"),
        Route("separate", "row_major", "offset", "global"),
    ),
    (FP16, FP16, FP16, FP32): (
        Route("loaded", "row_major", "regular", "global"),
        Route("loaded", "packed", "regular", "global"),
        Route("constant"),
        Route("separate", "row_major", "regular", "global"),
    ),
}


@over_sweep
def interactions(sweep: Sweep) -> Entries:
    for case_id in sample_ids(sweep.engine) if sweep.quick else all_ids(sweep.engine):
        interaction = interaction_of(case_id)
        product = interaction.product
        placements = {
            operand: _placement(tile_in_memory(product, operand, route), route.form)
            for operand, route in zip("abcd", interaction.routes, strict=True)
            if route.origin not in FILLS
        }
        mad = RoutedMad(case_id, interaction, placements)
        a, b, c, d = (element.name for element in product.types)
        cell = f"{MODULE}: {a}×{b}+{c}→{d}", f"C {interaction.route('c').origin}"
        yield Case(case_id, {"mad": mad}, kernel=mad.kernel, cell=cell)


def sample_ids(engine: Engine) -> list[str]:
    found = []
    for entry in filter(is_base, engine.combinations):
        product, routes = Product(entry.types, entry.largest), _SAMPLES.get(entry.types, ())
        pairs = zip("abcd", routes, strict=False)
        if routes and all(route in legal_routes(engine, product, each) for each, route in pairs):
            found.append(id_of(Interaction(product, engine.sub_group_sizes[0], routes)))
    return found


def file_of(engine: Engine) -> Path:
    """It is named after the first profile that has the engine."""
    return _FOLDER / f"{next(arch for arch, its in ENGINES.items() if its == engine)}.txt"


@cache
def all_ids(engine: Engine) -> list[str]:
    if (path := file_of(engine)).exists():
        return [line for line in path.read_text().splitlines() if not line.startswith("#")]
    from .covering import covering_ids  # no other run needs its library

    return covering_ids(engine, sample_ids(engine))


def _placement(tile: Tile, form: str) -> Placement:
    """The whole tile moves, and nothing about its place is ambiguous or draws a warning."""
    if form == "offset":  # equal indices mean the same in every reading of a column-major access
        line = LINE_BYTES // tile.element.size
        return Placement(padded_stride(tile), line, line)
    return placement_named("exact_fit" if form == "checked" else "padded", tile, form)


def operands_of(rng: Generator, interaction: Interaction) -> Operands:
    """A, B and C as the mad is to find them. Every partial sum of theirs is exact."""
    product = interaction.product
    operands = datasets(product)[0].make(rng, product)
    for operand, values, route in zip("abc", operands, interaction.routes, strict=False):
        if route.origin == "constant":
            values[...] = CONSTANTS[operand]
        elif route.origin == "filled":
            value = rng.choice(_RUN_TIME_VALUES[operand])
            values[...] = product.tile(operand).element.cast(value)
    return operands

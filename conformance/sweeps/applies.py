"""The cases of joint_matrix_apply: on one tile, on two, and with coordinates."""

from collections.abc import Iterator

from pyjm.testing import Case

from ..harness.cxx import call_on, pointer_parameters, tile_kernel, tile_type
from ..harness.readback import Readback
from ..oracle.elements import BF16, FP16, FP32, INT8, INT32
from ..oracle.layouts import Tile
from .elementwise import TileUnderTest, on_each_tile
from .interpretations import MIXED_OWNERSHIP
from .sweep import Entries, Sweep, over_sweep, tile_id


@over_sweep
def applies_on_one_tile(sweep: Sweep) -> Entries:
    return on_each_tile(sweep, "apply", "one", lambda tested: [_on_one(tested, "apply", ["input"])])


@over_sweep
def applies_with_coordinates(sweep: Sweep) -> Entries:
    def cases_of(tested: TileUnderTest) -> list[Case]:
        return [_on_one(tested, "apply_coordinates", ["input", "table"])]

    return on_each_tile(sweep, "apply", "coordinates", cases_of, every_layout=True)


@over_sweep
def applies_on_two_tiles(sweep: Sweep) -> Entries:
    yield from on_each_tile(sweep, "apply", "two", lambda it: [_on_two(it, it.readback)])
    yield from _on_two_types(sweep)


def _on_one(tested: TileUnderTest, function: str, inputs: list[str]) -> Case:
    calls = [call_on(function, tested.tile), call_on("load", tested.tile)]
    kernel = tested.kernel(function, inputs, calls)
    return Case(tested.id_prefix, {"readback": tested.readback}, kernel=kernel, cell=tested.cell)


def _on_two_types(sweep: Sweep) -> Iterator[Case]:
    m, n, _ = sweep.engine.combinations[0].largest
    size = sweep.default_sub_group_size
    pairs = [
        *((Tile("accumulator", FP32, m, n), other, None) for other in (INT32, BF16, FP16)),
        (Tile("a", BF16, 1, 32), INT8, MIXED_OWNERSHIP),
    ]
    for first, element, interpretation in pairs:
        second = Tile(first.use, element, *first.shape)
        if sweep.has(first) and sweep.has(second) and not (sweep.quick and element == FP16):
            id_prefix = f"apply.two.{tile_id(first)}.with_{element.name}.sg{size}"
            cell = f"apply: {sweep.family_of(first).label}", f"two sg{size}"
            tested = TileUnderTest(id_prefix, cell, sweep.readback_of(first), size)
            yield _on_two(tested, sweep.readback_of(second), interpretation)


def _on_two(tested: TileUnderTest, second: Readback, interpretation: str | None = None) -> Case:
    readbacks = tested.readback, second
    names = ["x", "y", "x_identity", "x_results", "y_identity", "y_results"]
    types = ", ".join(f"{tile_type(each.tile)}, {each.cxx}" for each in readbacks)
    calls = [
        call_on(function, each.tile) for function in ("apply_two", "load") for each in readbacks
    ]
    kernel = tile_kernel(
        tested.id_prefix,
        pointer_parameters(*names),
        f"suite::apply_two<{types}>({', '.join(names)})",
        tested.sub_group_size,
        [*calls, *tested.readback.calls, *second.calls],
    )
    return Case(
        tested.id_prefix,
        {"readbacks": readbacks},
        kernel=kernel,
        cell=tested.cell,
        interpretation=interpretation,
    )

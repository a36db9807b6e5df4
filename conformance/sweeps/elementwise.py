"""The tiles that fill, apply and copy are tested on, and what their kernels share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pyjm.testing import Case, KernelSource

from ..harness.cxx import Call, pointer_parameters, tile_kernel, tile_type
from ..harness.readback import Readback
from ..oracle.layouts import Tile
from .sweep import LARGE_AT_DEFAULT_SIZE_ONLY, EmptyCell, Entries, Sweep, TileFamily, tile_id


@dataclass(frozen=True)
class TileUnderTest:
    id_prefix: str
    cell: tuple[str, str]
    readback: Readback
    sub_group_size: int

    @property
    def tile(self) -> Tile:
        return self.readback.tile

    def kernel(
        self,
        template: str,
        inputs: Sequence[str],
        calls: Sequence[Call],
        *,
        source: Tile | None = None,
        takes_placement: bool = False,
    ) -> KernelSource:
        """A kernel that calls a template of suite/elementwise.hpp, and reads the tile back.

        Its arguments are the buffers `inputs`, then the readback's, and then perhaps a placement.
        `source` is the tile that a copy starts from.
        """
        types = [tile_type(tile) for tile in (source, self.tile) if tile]
        names = [*inputs, "identity", "results"]
        parameters = pointer_parameters(*names)
        if takes_placement:
            parameters += ", suite::arguments at"
            names.append("at")
        statement = (
            f"suite::{template}<{', '.join(types)}, {self.readback.cxx}>({', '.join(names)})"
        )
        calls = [*calls, *self.readback.calls]
        return tile_kernel(self.id_prefix, parameters, statement, self.sub_group_size, calls)


def on_each_tile(
    sweep: Sweep,
    module: str,
    variety: str,
    cases_of: Callable[[TileUnderTest], Iterable[Case]],
    *,
    every_layout: bool = False,
) -> Entries:
    """The cases `module.variety.*`, for each family of tiles at each sub-group size."""
    for family in sweep.families:
        for size in sweep.engine.sub_group_sizes:
            cell = f"{module}: {family.label}", f"{variety} sg{size}"
            is_default_size = size == sweep.default_sub_group_size
            if not is_default_size and not family.is_base:
                yield EmptyCell(cell, LARGE_AT_DEFAULT_SIZE_ONLY)
                continue
            for tile in _tiles(sweep, family, is_default_size, every_layout):
                id_prefix = f"{module}.{variety}.{tile_id(tile)}.sg{size}"
                yield from cases_of(TileUnderTest(id_prefix, cell, sweep.readback_of(tile), size))


def _tiles(
    sweep: Sweep, family: TileFamily, is_default_size: bool, every_layout: bool
) -> list[Tile]:
    """The family's largest tile, and one with an odd number of rows."""
    largest, *others = family.tiles()
    odd = [tile for tile in others if tile.rows == 7]
    if not sweep.quick:
        other_layouts = family.layouts[1:] if every_layout and is_default_size else ()
        return [largest, *odd, *(family.tiles(layout)[0] for layout in other_layouts)]
    if not family.is_representative:
        return []
    if is_default_size:
        return [largest]
    return odd if family.use == "accumulator" else []

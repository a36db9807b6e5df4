"""What the modules of fill, apply and copy share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyjm._hardware.operation import Operation

from ..case import Context, KernelSource
from ..oracle.elements import Array
from ..oracle.layouts import Tile
from ..sweeps.sweep import LARGE_AT_DEFAULT_SIZE_ONLY, EmptyCell, Sweep, tile_id
from .cxx import entry_point
from .readback import Observation, Witness


@dataclass(frozen=True)
class Subject:
    stem: str
    cell: tuple[str, str]
    witness: Witness
    size: int

    @property
    def tile(self) -> Tile:
        return self.witness.tile

    def kernel(
        self, function: str, inputs: Sequence[str], calls: Sequence[Operation], placed: bool = False
    ) -> KernelSource:
        """The kernel's parameters are `inputs`, the witness's, and if `placed` its arguments."""
        names = [*inputs, "selectors", "results"]
        parameters = [f"void *{name}" for name in names] + ["suite::arguments at"] * placed
        body = f"suite::{function}({', '.join(names + ['at'] * placed)})"
        operations = [*calls, *self.witness.operations(self.size)]
        return entry_point(self.stem, ", ".join(parameters), body, self.size, operations)

    def observe(self, context: Context, inputs: Sequence[int], *placed: bytes) -> Array:
        queue = context.target.queue
        seen = Observation(queue, self.witness)
        context.kernel.launch(queue, (self.size,), (self.size,), [*inputs, *seen.pointers, *placed])
        return seen.read()


def subjects(
    sweep: Sweep, module: str, call: str, every_layout: bool = False
) -> Iterator[Subject | EmptyCell]:
    """Each family's largest tile, and one with an odd number of rows, at each sub-group size."""
    for family in sweep.families:
        for size in sweep.engine.sub_group_sizes:
            cell = f"{module}: {family.label}", f"{call} sg{size}"
            is_default = size == sweep.default_size
            if not is_default and not family.is_base:
                yield EmptyCell(cell, LARGE_AT_DEFAULT_SIZE_ONLY)
                continue
            largest, *others = family.tiles()
            odd = [tile for tile in others if tile.rows == 7]
            tiles = [largest, *odd]
            if every_layout and is_default:
                tiles += [family.tiles(layout)[0] for layout in family.layouts[1:]]
            if sweep.quick:
                tiles = [largest] if is_default else odd * (family.use == "accumulator")
            for tile in tiles if family.is_featured or not sweep.quick else ():
                stem = f"{module}.{call}.{tile_id(tile)}.sg{size}"
                yield Subject(stem, cell, Witness.of(sweep, tile), size)

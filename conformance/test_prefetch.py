"""joint_matrix_prefetch. It is a hint, so all that can be asked is that a load still works."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from pyjm._hardware.operation import Operation

from .case import Case
from .harness.accesses import Access
from .harness.cxx import tile_call
from .sweeps.placements import Variant, placement_named
from .sweeps.sweep import EmptyCell, Sweep, tile_id

NEEDS_BLOCK_IO = "A prefetch is a 2D block message, which this engine does not have."


@dataclass(frozen=True)
class PrefetchedLoad(Access):
    level: str

    @cached_property
    def stem(self) -> str:
        return f"prefetch.{tile_id(self.tile)}.{self.level}.sg{self.size}"

    @property
    def form_type(self) -> str:
        hint = f"decltype(suite::syclex::prefetch_hint_{self.level.upper()})"
        return f"suite::prefetched<{'' if self.level == 'default' else hint}>"

    @property
    def includes(self) -> tuple[str, ...]:
        return ("suite/prefetch.hpp",)

    def operations(self) -> list[Operation]:
        return [tile_call("prefetch", self.tile, self.size), *super().operations()]


def cases(sweep: Sweep) -> Iterator[Case | EmptyCell]:
    for family, level in product(sweep.featured(), ("default", "l1", "l2", "l3", "l4")):
        cell = f"prefetch: {family.label}", level
        if not sweep.engine.has_block_io:
            yield EmptyCell(cell, NEEDS_BLOCK_IO)
        elif not sweep.quick or (family.use == "a" and level in ("default", "l2")):
            tile = family.tiles("row_major")[0]
            load = PrefetchedLoad(
                sweep, "load", tile, "regular", "global", sweep.default_size, level
            )
            for name in ("padded", "base_4"):
                at = placement_named(name, tile, "regular")
                yield load.case(Variant(name, at, "prefetch"), cell)

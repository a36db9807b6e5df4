"""The tiles and products that an engine is swept over."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from pyjm.testing import Case

from ..harness.readback import Readback
from ..oracle.combinations import ENGINES, Combination, Engine
from ..oracle.elements import BF16, FP32, INT8, Element
from ..oracle.layouts import Tile, layouts_of
from ..oracle.products import Product

LARGE_AT_DEFAULT_SIZE_ONLY = (
    "Neither specification promises a sub-group size, and Intel's compiler has routines for the "
    "large tiles at the default size alone. The mad module tries every combination at every size."
)

# One tile of each use, and of each element size, gets the widest sweep at the quick level.
_REPRESENTATIVES = {"a": BF16, "b": INT8, "accumulator": FP32}


@dataclass(frozen=True)
class EmptyCell:
    """A cell of the coverage matrix that has no case, and why."""

    cell: tuple[str, str]
    reason: str


@dataclass(frozen=True)
class TileFamily:
    """The tiles of one use and type in one entry of the combination table."""

    use: str
    element: Element
    label: str
    shapes: tuple[tuple[int, int], ...]  # the largest first
    is_base: bool  # a single instruction multiplies it

    @property
    def layouts(self) -> tuple[str, ...]:
        return layouts_of(self.use, self.element)

    @property
    def is_representative(self) -> bool:
        return self.is_base and self.element == _REPRESENTATIVES[self.use]

    def tiles(self, layout: str | None = None) -> list[Tile]:
        layout = layout or self.layouts[0]
        return [Tile(self.use, self.element, *shape, layout) for shape in self.shapes]


def is_base(combination: Combination) -> bool:
    """Whether one instruction multiplies its tiles. The larger ones have a fixed M."""
    return len(combination.m) > 1


def products_of(combination: Combination) -> list[Product]:
    """Every shape, the largest first; or, where N and K vary too, the corners and an odd one."""
    m, n, k = combination.largest
    if len(combination.n) == 1:
        shapes = [(rows, n, k) for rows in reversed(combination.m)]
    else:
        word = combination.types[1].per_word  # a packed B has whole words along K
        shapes = [(m, n, k), (1, n, k), (m, 1, k), (m, n, word), (7, 5, 3 * word), (1, 1, word)]
    return [Product(combination.types, shape) for shape in shapes]


def shape_label(*sides: range) -> str:
    return "×".join(f"{side[0]}..{side[-1]}" if len(side) > 1 else f"{side[0]}" for side in sides)


def tile_id(tile: Tile) -> str:
    return f"{tile.use}.{tile.element.name}.{tile.rows}x{tile.cols}.{tile.layout}"


def product_id(each: Product) -> str:
    types = "_".join(element.name for element in each.types)
    return f"{types}.{'x'.join(map(str, each.shape))}"


@dataclass(frozen=True)
class Sweep:
    """What one engine is tested with, at one level."""

    engine: Engine
    quick: bool

    @property
    def default_sub_group_size(self) -> int:
        return self.engine.sub_group_sizes[0]

    @property
    def forms(self) -> tuple[str, ...]:
        return ("regular", "offset", *(("checked",) if self.engine.has_block_io else ()))

    @cached_property
    def families(self) -> list[TileFamily]:
        found: list[TileFamily] = []
        seen: set[tuple[str, Element, tuple[int, int]]] = set()
        for operand, entry in product("abc", self.engine.combinations):
            tiles = [each.tile(operand) for each in products_of(entry)]
            use, element = tiles[0].use, tiles[0].element
            shapes = [tile.shape for tile in tiles if (use, element, tile.shape) not in seen]
            seen.update((use, element, shape) for shape in shapes)
            if shapes:
                sides = {"a": (entry.m, entry.k), "b": (entry.k, entry.n), "c": (entry.m, entry.n)}
                label = f"{use} {element.name} {shape_label(*sides[operand])}"
                distinct = tuple(dict.fromkeys(shapes))
                found.append(TileFamily(use, element, label, distinct, is_base(entry)))
        return found

    def representatives(self) -> Iterator[TileFamily]:
        return (family for family in self.families if family.is_representative)

    def has(self, tile: Tile) -> bool:
        return (tile.use, tile.element, tile.shape) in self._widening_products

    def family_of(self, tile: Tile) -> TileFamily:
        return next(each for each in self.families if tile in each.tiles(tile.layout))

    def readback_of(self, tile: Tile) -> Readback:
        if tile.use == "accumulator" and tile.element.size == 4:
            return Readback(tile, None)
        return Readback(tile, self._widening_products[tile.use, tile.element, tile.shape])

    @cached_property
    def _widening_products(self) -> dict[tuple[str, Element, tuple[int, int]], Product]:
        """For each tile, the first product that takes it and gives a 32-bit result."""
        found: dict[tuple[str, Element, tuple[int, int]], Product] = {}
        for entry, operand in product(self.engine.combinations, "abc"):
            for each in products_of(entry) if entry.types[3].size == 4 else ():
                tile = each.tile(operand)
                found.setdefault((tile.use, tile.element, tile.shape), each)
        return found


Entries = Iterable[Case | EmptyCell]


def over_sweep(cases_of: Callable[[Sweep], Entries]) -> Callable[[str, str], Entries]:
    """Turns a function of a Sweep into what `for_each` takes: one of a profile and a level."""
    return lambda arch, level: cases_of(_sweep_of(arch, level))


@cache
def _sweep_of(arch: str, level: str) -> Sweep:
    if arch not in ENGINES:
        raise ValueError(f"the suite has no cases for {arch}; it covers {', '.join(ENGINES)}")
    return Sweep(ENGINES[arch], quick=level == "quick")

"""The tiles and products that an engine is swept over."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ..oracle.combinations import Combination, Engine, Types
from ..oracle.elements import BF16, FP32, INT8, Element
from ..oracle.layouts import Tile

LARGE_AT_DEFAULT_SIZE_ONLY = (
    "Neither specification promises a sub-group size, and Intel's compiler has routines for the "
    "large tiles at the default size alone. The mad module tries every combination at every size."
)

# One tile of each use, and of each element size, gets the widest sweep at the quick level.
_FEATURED = {"a": BF16, "b": INT8, "accumulator": FP32}


@dataclass(frozen=True)
class EmptyCell:
    cell: tuple[str, str]
    reason: str


@dataclass(frozen=True)
class Product:
    types: Types
    shape: tuple[int, int, int]

    def tile(self, operand: str, layout: str | None = None) -> Tile:
        """Operand a, b, c or d."""
        m, n, k = self.shape
        use, rows, cols = {"a": ("a", m, k), "b": ("b", k, n)}.get(operand, ("accumulator", m, n))
        element = self.types["abcd".index(operand)]
        return Tile(use, element, rows, cols, layout or layouts_of(use, element)[0])


@dataclass(frozen=True)
class Family:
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
    def is_featured(self) -> bool:
        return self.is_base and self.element == _FEATURED[self.use]

    def tiles(self, layout: str | None = None) -> list[Tile]:
        layout = layout or self.layouts[0]
        return [Tile(self.use, self.element, *shape, layout) for shape in self.shapes]


def layouts_of(use: str, element: Element) -> tuple[str, ...]:
    """First comes the one that hardware needs no conversion for."""
    packed = ("packed",) if use == "b" and element.per_word > 1 else ()
    return (*packed, "row_major", "col_major")


def is_base(combination: Combination) -> bool:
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
    arch: str
    engine: Engine
    quick: bool

    @property
    def default_size(self) -> int:
        return self.engine.sub_group_sizes[0]

    @property
    def forms(self) -> tuple[str, ...]:
        return ("regular", "offset", *(("checked",) if self.engine.has_block_io else ()))

    @cached_property
    def families(self) -> list[Family]:
        found: list[Family] = []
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
                found.append(Family(use, element, label, distinct, is_base(entry)))
        return found

    def featured(self) -> Iterator[Family]:
        return (family for family in self.families if family.is_featured)

    def has(self, tile: Tile) -> bool:
        return (tile.use, tile.element, tile.shape) in self._carriers

    def family_of(self, tile: Tile) -> Family:
        return next(each for each in self.families if tile in each.tiles(tile.layout))

    def carrier(self, tile: Tile) -> Product:
        """The first product that takes this tile and gives a 32-bit result."""
        return self._carriers[tile.use, tile.element, tile.shape]

    @cached_property
    def _carriers(self) -> dict[tuple[str, Element, tuple[int, int]], Product]:
        found: dict[tuple[str, Element, tuple[int, int]], Product] = {}
        for entry, operand in product(self.engine.combinations, "abc"):
            for each in products_of(entry) if entry.types[3].size == 4 else ():
                tile = each.tile(operand)
                found.setdefault((tile.use, tile.element, tile.shape), each)
        return found

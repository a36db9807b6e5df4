"""The ways in which a mad can get its operands and deliver its result, and which are legal."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product as every
from typing import NamedTuple

from .combinations import Engine
from .elements import FP32, Element
from .layouts import Tile, layouts_of
from .products import Product

ORIGINS = (
    "loaded",
    "filled",  # with a value that the kernel reads at run time
    "constant",  # filled with a constant
    "copied",  # from a loaded tile of the same type
    "converted",  # a 16-bit C, copied from a loaded fp32 accumulator
    "applied",  # loaded, and then raised by 1 with joint_matrix_apply
    "mad",  # the result of an earlier mad; an A or a B is copied from that accumulator
)
FILLS = ("filled", "constant")
DESTINATIONS = (
    "separate",  # a tile of its own, which is stored
    "in_place",  # the tile of C
    "converted",  # a 16-bit D, which is copied to an fp32 accumulator to be stored
)


class Route(NamedTuple):
    """How one operand gets to the mad, or D from it. What does not apply is empty."""

    origin: str  # one of ORIGINS; for D, one of DESTINATIONS
    layout: str = ""
    form: str = ""  # of its load, or of D's store
    memory: str = ""


@dataclass(frozen=True)
class Interaction:
    """One value of every factor."""

    product: Product
    sub_group_size: int
    routes: tuple[Route, ...]  # of A, B, C and D

    def route(self, operand: str) -> Route:
        return self.routes["abcd".index(operand)]


def widened(element: Element) -> Element:
    """The 32-bit type of the same kind as an accumulator's."""
    return element if element.size == 4 else FP32


def earlier_product(product: Product, operand: str) -> Product:
    """The mad whose result becomes `operand`."""
    a, b, c, _ = product.types
    accumulator = c if operand == "c" else widened(c)
    return Product((a, b, accumulator, accumulator), product.shape)


def tile_in_memory(product: Product, operand: str, route: Route) -> Tile:
    """What is loaded for an operand that is not filled, or stored for D."""
    tile = product.tile(operand, route.layout)
    if route.origin == "mad":
        return earlier_product(product, operand).tile("c", _accumulator_layout(route))
    if route.origin == "converted":
        return Tile(tile.use, widened(tile.element), *tile.shape, tile.layout)
    return tile


def _accumulator_layout(route: Route) -> str:
    return "row_major" if route.layout == "packed" else route.layout


def legal_routes(engine: Engine, product: Product, operand: str) -> Iterator[Route]:
    """They depend on the product alone, and not on the routes of the other operands."""
    tile = product.tile(operand)
    layouts = layouts_of(tile.use, tile.element)
    accesses = list(every(("regular", "offset"), ("global", "local")))
    if engine.has_block_io:
        accesses.append(("checked", "global"))
    for origin in DESTINATIONS if operand == "d" else ORIGINS:
        if origin in FILLS:  # an accumulator's type has no layout, but that of an A or a B does
            yield from (Route(origin, layout) for layout in ([""] if operand == "c" else layouts))
        elif _is_possible(engine, product, operand, origin):
            yield from (Route(origin, each, *access) for each, access in every(layouts, accesses))


def _is_possible(engine: Engine, product: Product, operand: str, origin: str) -> bool:
    tile = product.tile(operand)
    if origin == "in_place":
        return product.types[2] == product.types[3]
    if origin == "converted":
        return tile.use == "accumulator" and tile.element.size == 2 and _has_wide(engine, product)
    if origin != "mad":
        return True
    earlier = earlier_product(product, operand)
    if operand == "c":
        return _admits(engine, earlier)
    # Which elements a copy pairs between an 8-bit tile and a wider one is open to interpretation.
    is_copyable = tile.element.size > 1 and tile.shape == earlier.tile("d").shape
    return is_copyable and _admits(engine, earlier)


def _has_wide(engine: Engine, product: Product) -> bool:
    return _admits(engine, earlier_product(product, "a"))


def _admits(engine: Engine, product: Product) -> bool:
    return any(entry.admits(product.types, product.shape) for entry in engine.combinations)

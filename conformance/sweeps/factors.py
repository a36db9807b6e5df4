"""The factors of a mad, as the parts of a case's ID. Each part says which factor it is a value of.

interactions.TYPES.SHAPE.sg16.a_loaded.a_row_major.a_offset.a_local.b_constant.b_packed.c_filled...
"""

from collections.abc import Iterator

from ..oracle.combinations import Engine
from ..oracle.elements import ELEMENTS
from ..oracle.interactions import Interaction, Route
from ..oracle.products import Product
from .sweep import product_id, products_of

MODULE = "interactions"

_ELEMENTS = {element.name: element for element in ELEMENTS}


def products_and_sizes(engine: Engine) -> Iterator[tuple[Product, int]]:
    for entry in engine.combinations:
        for product in products_of(entry):
            yield from ((product, size) for size in engine.sub_group_sizes)


def parts_of_product(product: Product, sub_group_size: int) -> tuple[str, ...]:
    """The types, the shape and the sub-group size."""
    return *product_id(product).split("."), f"sg{sub_group_size}"


def parts_of_route(operand: str, route: Route) -> tuple[str, ...]:
    """What does not apply stays empty."""
    return tuple(value and f"{operand}_{value}" for value in route)


def id_of(interaction: Interaction) -> str:
    parts = [MODULE, *parts_of_product(interaction.product, interaction.sub_group_size)]
    for operand, route in zip("abcd", interaction.routes, strict=True):
        parts += parts_of_route(operand, route)
    return ".".join(filter(None, parts))


def interaction_of(case_id: str) -> Interaction:
    _, types, shape, size, *parts = case_id.split(".")
    a, b, c, d = (_ELEMENTS[name] for name in types.split("_"))
    m, n, k = map(int, shape.split("x"))
    routes = (Route(*(part[2:] for part in parts if part[0] == operand)) for operand in "abcd")
    return Interaction(Product((a, b, c, d), (m, n, k)), int(size[2:]), tuple(routes))

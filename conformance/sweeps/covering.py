"""Finding a covering array: a few mads among which every legal pair of factors' values occurs."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from itertools import product as every

import covertable

from ..oracle.combinations import Engine
from ..oracle.interactions import Route, legal_routes
from ..oracle.products import Product
from .factors import (
    MODULE,
    interaction_of,
    parts_of_product,
    parts_of_route,
    products_and_sizes,
)

# From the product, the sub-group size, the operand and its route.
RouteFilter = Callable[[Product, int, str, Route], bool]
Row = Mapping[str, str]  # for some factors, a part of an ID

# Once the first group of factors has its values, the others are independent of each other.
_GROUPS = (
    ("types", "shape", "size"),
    *(tuple(f"{operand}_{field}" for field in Route._fields) for operand in "abcd"),
)
_FACTORS = tuple(chain(*_GROUPS))


def covering_ids(
    engine: Engine, kept: Sequence[str], is_wanted: RouteFilter = lambda *_: True
) -> list[str]:
    """`kept`, and then as many IDs as cover the pairs that the wanted routes can add to theirs."""
    space = _Space(engine, is_wanted)
    presets = [row for row in map(_row_of, kept) if space.judge(row)]
    rows = covertable.make(
        space.values,
        presets=presets,
        constraints=[{"operator": "fn", "requires": [], "evaluate": space.judge}],
        criterion=covertable.criteria.simple,
    )
    found = (".".join([MODULE, *filter(None, map(row.get, _FACTORS))]) for row in rows)
    return list(dict.fromkeys([*kept, *found]))


def _row_of(case_id: str) -> Row:
    interaction = interaction_of(case_id)
    groups = [parts_of_product(interaction.product, interaction.sub_group_size)]
    groups += map(parts_of_route, "abcd", interaction.routes)
    return dict(zip(_FACTORS, chain(*groups), strict=True))


class _Space:
    """The rows that are allowed. It can tell whether a part of a row can still be completed.

    The library would otherwise search for a completion, which takes exponential time if there is
    none. Each product at each sub-group size has a bit, and a set of them is an integer.
    """

    def __init__(self, engine: Engine, is_wanted: RouteFilter) -> None:
        whole: list[dict[tuple[str, ...], int]] = [defaultdict(int) for _ in _GROUPS]
        for bit, (product, size) in enumerate(products_and_sizes(engine)):
            choices = [[parts_of_product(product, size)]]
            for operand in "abcd":
                routes = legal_routes(engine, product, operand)
                wanted = (route for route in routes if is_wanted(product, size, operand, route))
                choices.append([parts_of_route(operand, route) for route in wanted])
            for table, of_group in zip(whole, choices, strict=True) if all(choices) else ():
                for parts in of_group:
                    table[parts] |= 1 << bit
        self.values = {
            factor: list(dict.fromkeys(column))
            for group, table in zip(_GROUPS, whole, strict=True)
            for factor, column in zip(group, zip(*table, strict=True), strict=True)
        }
        # For each group's values, with None for those not yet chosen: the products that allow them.
        self._products: list[dict[tuple[str | None, ...], int]] = [defaultdict(int) for _ in whole]
        for table, partial in zip(whole, self._products, strict=True):
            for parts, products in table.items():
                for known in every(*((part, None) for part in parts)):
                    partial[known] |= products

    def judge(self, row: Row) -> bool | None:
        """True for a whole row that is allowed, None for a part of one, and otherwise False."""
        products = -1
        for group, table in zip(_GROUPS, self._products, strict=True):
            products &= table.get(tuple(map(row.get, group)), 0)
        if not products:
            return False
        return True if len(row) == len(_FACTORS) else None

"""Draws a program from its number.

A case's ID names its program for good, so no change here may alter what a number gives.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

from ..oracle.combinations import Combination, Engine
from ..oracle.elements import UINT8
from ..oracle.exactness import Known, first_inexact
from ..oracle.layouts import Placement, Tile, layouts_of
from ..oracle.products import Product
from ..oracle.programs import (
    Apply,
    ApplyTwo,
    Block,
    Branch,
    Copy,
    Fill,
    Load,
    Loop,
    Mad,
    Statement,
    Store,
    Variable,
    reads,
)
from .accesses import MOST_TRIPS, SMALL, Accesses
from .dice import Dice
from .envelope import Envelope

# Twenty base accumulators fill 160 registers, and a thread has 128 unless it asks for more.
_ACCUMULATORS_THAT_SPILL = 20, 36
_DEEPEST_NESTING = 2
_MOST_REPAIRS = 40


@dataclass(frozen=True)
class Draft:
    """A program before its dead calls are removed."""

    sub_group_size: int
    opening: Block  # gives every tile a value, so that any later call can be left out
    body: Block
    closing: Block  # stores every tile that can be stored


@lru_cache(maxsize=8)
def draft_of(engine: Engine, number: int) -> Draft:
    return _Author(engine, Dice(number)).draft()


class _Author:
    def __init__(self, engine: Engine, dice: Dice) -> None:
        self._dice = dice
        size = 32 if dice.chance(0.25) and engine.has_block_io else engine.sub_group_sizes[0]
        self._envelope = Envelope(engine, size)
        self._accesses = Accesses(dice, self._envelope)
        self._numbers = count()
        self._variables: list[Variable] = []
        self._products: list[Product] = []
        self._known: Known = {}

    def draft(self) -> Draft:
        dice = self._dice
        kind = dice.pick(["base"] * 5 + ["large"] * 2 + ["spilling"] * 2)
        self._declare_operands(self._product(kind))
        for _ in range(dice.between(0, 2) if kind == "base" else dice.between(0, 1)):
            self._declare_operands(self._product("base"))
        crowd = []
        if kind == "spilling":
            tile = self._products[0].tile("d")
            crowd = [self._declare(tile) for _ in range(dice.between(*_ACCUMULATORS_THAT_SPILL))]
        opening = self._exact(tuple(map(self._definition, self._variables)))
        body: Block = ()
        steps = dice.between(5, 14) if kind == "base" else dice.between(3, 7)
        for step in range(steps):
            if crowd and step == steps // 2:
                body += self._exact((self._loop_over(crowd),))
            body += self._exact(self._statement(0, is_in_loop=False))
        stores = (self._accesses.draw(Store, next(self._numbers), it) for it in self._variables)
        return Draft(self._envelope.sub_group_size, opening, body, tuple(filter(None, stores)))

    def _product(self, kind: str) -> Product:
        """Later products mostly have the first one's M, so that their tiles can be copied."""
        dice, table = self._dice, self._envelope.engine.combinations
        wants_large = kind == "large" and self._envelope.sub_group_size != 32
        entries = [it for it in table if _is_large(it) == wants_large] or table
        while True:
            entry = dice.pick(entries)
            m, n, k = (dice.pick([it[-1], dice.pick(it)]) for it in (entry.m, entry.n, entry.k))
            if self._products and self._products[0].shape[0] in entry.m and dice.chance(0.7):
                m = self._products[0].shape[0]
            product = Product(entry.types, entry.largest if kind == "spilling" else (m, n, k))
            c, d = entry.types[2:]
            can_spill = c == d and c.size == 4
            if self._envelope.allows_product(product) and (can_spill or kind != "spilling"):
                return product

    def _declare_operands(self, product: Product) -> None:
        self._products.append(product)
        is_huge = product.shape[0] == 32
        for operand in "abcd":
            for _ in range(1 if is_huge or operand == "d" else self._dice.pick([1, 1, 2])):
                self._declare(product.tile(operand))

    def _declare(self, tile: Tile) -> Variable:
        if tile.use != "accumulator":
            tiles = [replace(tile, layout=each) for each in layouts_of(tile.use, tile.element)]
            tiles = [it for it in tiles if self._envelope.forms(it, is_store=False, is_local=False)]
            tile = self._dice.pick([tiles[0], *tiles])
        letter = "c" if tile.use == "accumulator" else tile.use
        self._variables.append(Variable(f"{letter}{len(self._variables)}", tile))
        return self._variables[-1]

    def _definition(self, variable: Variable) -> Statement:
        if self._dice.chance(0.35 if variable.tile.use == "accumulator" else 0.1):
            return self._fill(variable)
        return self._accesses.draw(Load, next(self._numbers), variable) or self._fill(variable)

    def _statement(self, depth: int, *, is_in_loop: bool) -> Block:
        """One statement, or none if the program has no tiles for the kind that was drawn."""
        dice = self._dice
        variable = dice.pick(self._variables)

        def access(kind: type[Load | Store]) -> Statement | None:
            return self._accesses.draw(kind, next(self._numbers), variable, is_in_loop=is_in_loop)

        kinds: list[Callable[[], Statement | None]] = [
            *[lambda: self._mad(dice.pick(self._products))] * 4,
            *[lambda: access(Load), lambda: self._apply(variable)] * 2,
            lambda: access(Store),
            lambda: self._fill(variable),
            lambda: self._copy(variable),
            lambda: self._copy(variable),
            lambda: self._apply_two(variable),
        ]
        if depth < _DEEPEST_NESTING:
            blocks = [lambda: self._loop(depth), lambda: self._branch(depth, is_in_loop=is_in_loop)]
            kinds += blocks * (_DEEPEST_NESTING - depth)
        statement = dice.pick(kinds)()
        return (statement,) if statement else ()

    def _block(self, depth: int, fewest: int, most: int, *, is_in_loop: bool) -> Block:
        length = self._dice.between(fewest, most)
        parts = [self._statement(depth + 1, is_in_loop=is_in_loop) for _ in range(length)]
        return sum(parts, ())

    def _loop(self, depth: int) -> Loop:
        number, is_constant = next(self._numbers), self._dice.chance(0.3)
        trips = self._dice.pick([2, 3, MOST_TRIPS, *([] if is_constant else [0, 1, 2, 3])])
        return Loop(number, trips, self._block(depth, 2, 4, is_in_loop=True), is_constant)

    def _branch(self, depth: int, *, is_in_loop: bool) -> Branch:
        number = next(self._numbers)
        limit = self._dice.between(1, 2) if is_in_loop else self._dice.between(0, 1)
        then = self._block(depth, 1, 3, is_in_loop=is_in_loop)
        return Branch(number, limit, then, self._block(depth, 0, 2, is_in_loop=is_in_loop))

    def _loop_over(self, crowd: list[Variable]) -> Loop:
        """Every trip adds to each of these accumulators, so all of them are live at once."""
        number = next(self._numbers)
        mads = tuple(replace(self._mad(self._products[0]), c=each, d=each) for each in crowd)
        return Loop(number, self._dice.between(2, 3), self._block(1, 1, 3, is_in_loop=True) + mads)

    def _mad(self, product: Product) -> Mad:
        def operand(name: str) -> Variable:
            wanted = product.tile(name)
            fits = [
                it for it in self._variables if replace(it.tile, layout=wanted.layout) == wanted
            ]
            return self._dice.pick(fits)

        d, a, b, c = map(operand, "dabc")
        accumulates = c.tile == d.tile and self._dice.chance(0.5)
        return Mad(next(self._numbers), d, a, b, d if accumulates else c)

    def _fill(self, variable: Variable) -> Fill:
        dice, tile = self._dice, variable.tile
        value = dice.between(0 if tile.element == UINT8 else -SMALL, SMALL)
        value *= self._envelope.allows_fill(tile, value)
        window = None
        if self._envelope.allows_checked_fill(tile) and dice.chance(0.4):
            row, col = dice.between(0, 4), dice.between(0, 4)
            extent = row + dice.between(1, tile.rows + 1), col + dice.between(1, tile.cols + 1)
            window = Placement(0, row, col, extent=extent)
        return Fill(next(self._numbers), variable, value, window, dice.chance(0.5))

    def _apply(self, variable: Variable) -> Apply:
        functions = ["increment", "triple", "remainder"]
        if variable.tile.element != UINT8:
            functions += ["negate", "relu"]
        if self._envelope.allows_coordinates(variable.tile):
            functions += ["coordinates"] * 3
        return Apply(next(self._numbers), variable, self._dice.pick(functions))

    def _partners(self, variable: Variable) -> list[Variable]:
        others = (it for it in self._variables if it != variable)
        return [it for it in others if self._envelope.pairs_by_position(variable.tile, it.tile)]

    def _copy(self, source: Variable) -> Copy | None:
        dests = self._partners(source)
        return Copy(next(self._numbers), source, self._dice.pick(dests)) if dests else None

    def _apply_two(self, first: Variable) -> ApplyTwo | None:
        kind = first.tile.use, first.tile.layout
        seconds = [it for it in self._partners(first) if (it.tile.use, it.tile.layout) == kind]
        return ApplyTwo(next(self._numbers), first, self._dice.pick(seconds)) if seconds else None

    def _exact(self, block: Block) -> Block:
        """The block, with a remainder before each call that might round; or else nothing."""
        reduced: set[tuple[int, Variable]] = set()
        for _ in range(_MOST_REPAIRS):
            known = dict(self._known)
            if (call := first_inexact(block, known)) is None:
                self._known = known
                return block
            if not (inputs := [it for it in reads(call) if (call.number, it) not in reduced]):
                break
            largest = max(inputs, key=lambda it: max(map(abs, known[it])))
            reduced.add((call.number, largest))
            block = _inserted(block, Apply(next(self._numbers), largest, "remainder"), before=call)
        return ()


def _is_large(entry: Combination) -> bool:
    """Whether it takes several instructions. Those entries have a fixed M."""
    return len(entry.m) == 1


def _inserted(block: Block, new: Statement, *, before: Statement) -> Block:
    result: list[Statement] = []
    for each in block:
        if each is before:
            result.append(new)
        if isinstance(each, Loop):
            result.append(replace(each, body=_inserted(each.body, new, before=before)))
        elif isinstance(each, Branch):
            then, other = (
                _inserted(arm, new, before=before) for arm in (each.then, each.otherwise)
            )
            result.append(replace(each, then=then, otherwise=other))
        else:
            result.append(each)
    return tuple(result)

"""A program: tiles, the matrices that they are loaded from and stored to, and statements."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .elements import Element
from .layouts import Placement, Tile
from .products import Product

Bounds = tuple[int, int]  # the lowest and the highest of some whole numbers


@dataclass(frozen=True)
class Variable:
    name: str
    tile: Tile  # an accumulator's layout is not part of its type, so each access gives one


@dataclass(frozen=True)
class Matrix:
    """Memory that starts on a 64-byte boundary, and at first holds whole numbers in `bounds`."""

    name: str
    element: Element
    rows: int
    stride: int
    bounds: Bounds
    is_local: bool = False


@dataclass(frozen=True)
class Statement:
    number: int  # unique in its program; shrinking keeps it


@dataclass(frozen=True)
class Access(Statement):
    """In the regular form, the indices of `at` are added to the pointer."""

    variable: Variable
    matrix: Matrix
    layout: str
    form: str  # regular, offset, checked
    at: Placement
    rows_per_trip: int = 0  # how far it moves down in each trip of the innermost loop
    is_constant: bool = True  # otherwise its numbers are kernel arguments

    @property
    def tile(self) -> Tile:
        return replace(self.variable.tile, layout=self.layout)

    def placement(self, trip: int) -> Placement:
        return replace(self.at, row_index=self.at.row_index + trip * self.rows_per_trip)


@dataclass(frozen=True)
class Load(Access):
    pass


@dataclass(frozen=True)
class Store(Access):
    pass


@dataclass(frozen=True)
class Fill(Statement):
    variable: Variable
    value: int
    window: Placement | None = None  # in the checked form
    is_constant: bool = True


@dataclass(frozen=True)
class Mad(Statement):
    d: Variable
    a: Variable
    b: Variable
    c: Variable

    @property
    def product(self) -> Product:
        a, b, c, d = (each.tile for each in (self.a, self.b, self.c, self.d))
        return Product((a.element, b.element, c.element, d.element), (a.rows, b.cols, a.cols))


@dataclass(frozen=True)
class Apply(Statement):
    variable: Variable
    function: str  # a key of `evaluation.FUNCTIONS`


@dataclass(frozen=True)
class ApplyTwo(Statement):
    """Its function is `evaluation.mix`."""

    first: Variable
    second: Variable


@dataclass(frozen=True)
class Copy(Statement):
    source: Variable
    dest: Variable


@dataclass(frozen=True)
class Loop(Statement):
    trips: int
    body: "Block"
    is_constant: bool = False


@dataclass(frozen=True)
class Branch(Statement):
    """Its condition is `trip < limit`. The limit is a kernel argument; outside loops, trip is 0."""

    limit: int
    then: "Block"
    otherwise: "Block"


Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Program:
    """One sub-group runs it. Its result is what its matrices hold at the end."""

    sub_group_size: int
    statements: Block

    @property
    def calls(self) -> list[Statement]:
        return [each for each in walk(self.statements) if not isinstance(each, Loop | Branch)]

    @property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(it for each in self.calls for it in reads(each) + writes(each)))

    @property
    def matrices(self) -> list[Matrix]:
        return list(dict.fromkeys(each.matrix for each in self.calls if isinstance(each, Access)))

    @property
    def stored_matrices(self) -> set[Matrix]:
        return {each.matrix for each in self.calls if isinstance(each, Store)}


def walk(block: Block) -> Iterator[Statement]:
    """Every statement, in the order of the source."""
    for statement in block:
        yield statement
        if isinstance(statement, Loop):
            yield from walk(statement.body)
        elif isinstance(statement, Branch):
            yield from walk(statement.then + statement.otherwise)


def executed(block: Block, trip: int = 0) -> Iterator[tuple[Statement, int]]:
    """The calls in the order in which they run, each with the trip of its innermost loop."""
    for statement in block:
        if isinstance(statement, Loop):
            for inner_trip in range(statement.trips):
                yield from executed(statement.body, inner_trip)
        elif isinstance(statement, Branch):
            is_taken = trip < statement.limit
            yield from executed(statement.then if is_taken else statement.otherwise, trip)
        else:
            yield statement, trip


def reads(call: Statement) -> tuple[Variable, ...]:
    match call:
        case Store() | Apply():
            return (call.variable,)
        case Mad():
            return call.a, call.b, call.c
        case ApplyTwo():
            return call.first, call.second
        case Copy():
            return (call.source,)
    return ()


def writes(call: Statement) -> tuple[Variable, ...]:
    match call:
        case Load() | Fill() | Apply():
            return (call.variable,)
        case Mad():
            return (call.d,)
        case ApplyTwo():
            return call.first, call.second
        case Copy():
            return (call.dest,)
    return ()

"""Draws loads and stores, and the matrices that they use."""

from dataclasses import replace

from ..oracle.elements import Element
from ..oracle.exactness import exact_bounds
from ..oracle.layouts import Placement, Tile, layouts_of
from ..oracle.programs import Access, Bounds, Matrix, Store, Variable
from ..oracle.rules import LINE_BYTES, broken_rules, risks_clipping, round_up
from .dice import Dice
from .envelope import Envelope

MOST_TRIPS = 4  # of a loop; every access has room to move that often
SMALL = 2  # the size of the values that even a bf16 accumulator can sum

_LOCAL_BYTES = 24 << 10  # in all; every Intel device has at least 32 KiB
_LARGE = 256  # a sum of 64 products of such values still fits a float


class Accesses:
    """Remembers its matrices, so that a load can read what a store has written."""

    def __init__(self, dice: Dice, envelope: Envelope) -> None:
        self._dice, self._envelope = dice, envelope
        self._matrices: list[Matrix] = []
        # Each program leaves some features out, so that a fault in one cannot hide all others.
        self._uses_local_memory = dice.chance(0.4)
        self._uses_checked_forms = dice.chance(0.7)
        self._uses_large_values = dice.chance(0.5)
        # SYCL allows strides that Intel's extensions for 2D block messages do not.
        self._stride_multiple = 8 if dice.chance(0.2) else 16

    def draw(
        self, kind: type[Access], number: int, variable: Variable, *, is_in_loop: bool = False
    ) -> Access | None:
        """None if the tile has no such access."""
        dice, tile = self._dice, variable.tile
        layouts = layouts_of(tile.use, tile.element) if tile.use == "accumulator" else [tile.layout]
        tiles = [replace(tile, layout=layout) for layout in layouts]
        if not (tiles := [each for each in tiles if self._forms(kind, each, is_local=False)]):
            return None
        tile = dice.pick([tiles[0], *tiles])
        step = tile.element.per_word
        rows_per_trip = dice.pick([0, step, round_up(tile.element, tile.stored_shape[0], 4)])
        rows_per_trip *= is_in_loop
        row = dice.pick([0, step * dice.between(1, 3)])
        col = dice.pick([0, LINE_BYTES // tile.element.size, step * dice.between(1, 15)])
        last_row = row + (MOST_TRIPS - 1) * rows_per_trip
        matrix = self._matrix(number, tile, last_row, col, may_be_old=dice.chance(0.3))
        form = dice.pick(self._forms(kind, tile, is_local=matrix.is_local))
        at = Placement(matrix.stride, row, col)
        if form == "checked":
            at = replace(at, extent=self._extent(tile, matrix, at, last_row))
        access = kind(number, variable, matrix, tile.layout, form, at, rows_per_trip)
        access = replace(access, is_constant=dice.chance(0.5))
        if not self._is_safe(access):
            return self.draw(kind, number, variable, is_in_loop=is_in_loop)
        if matrix not in self._matrices:
            self._matrices.append(matrix)
        return access

    def _forms(self, kind: type[Access], tile: Tile, *, is_local: bool) -> list[str]:
        forms = self._envelope.forms(tile, is_store=kind is Store, is_local=is_local)
        return [form for form in forms if form != "checked" or self._uses_checked_forms]

    def _matrix(self, number: int, tile: Tile, row: int, col: int, *, may_be_old: bool) -> Matrix:
        """One that holds the whole tile at this place, even if a checked form leaves some out."""
        dice, element = self._dice, tile.element
        rows, cols = row + tile.stored_shape[0], col + tile.stored_shape[1]
        old = [it for it in self._matrices if it.element == element]
        if may_be_old and (old := [it for it in old if it.rows >= rows and it.stride >= cols]):
            return dice.pick(old)
        multiple = dice.pick([self._stride_multiple, LINE_BYTES])
        stride = round_up(element, max(cols, LINE_BYTES // element.size), multiple)
        stride += dice.between(0, 3) * multiple // element.size
        matrix = Matrix(f"m{number}", element, rows + 1, stride, self._bounds(element))
        local_bytes = sum(map(bytes_of, [matrix, *(it for it in self._matrices if it.is_local)]))
        has_room = self._uses_local_memory and local_bytes <= _LOCAL_BYTES
        return replace(matrix, is_local=has_room and dice.chance(0.4))

    def _bounds(self, element: Element) -> Bounds:
        size = _LARGE if self._uses_large_values and self._dice.chance(0.7) else SMALL
        lowest, highest = exact_bounds(element)
        return max(lowest, -size), min(highest, size)

    def _extent(self, tile: Tile, matrix: Matrix, at: Placement, last_row: int) -> tuple[int, int]:
        """Each edge cuts the tile about half of the time. Hardware needs a width of a line."""
        dice, element = self._dice, tile.element
        rows, cols = tile.stored_shape
        height = dice.pick([matrix.rows, dice.between(max(at.row_index, 1), last_row + rows)])
        width = round_up(element, at.col_index + dice.between(0, cols), 4)
        return height, dice.pick([matrix.stride, max(width, LINE_BYTES // element.size)])

    def _is_safe(self, access: Access) -> bool:
        has_block_io = self._envelope.engine.has_block_io
        return not any(
            broken_rules(access.tile, at, has_block_io) or risks_clipping(access.tile, at)
            for at in map(access.placement, range(MOST_TRIPS))
        )


def bytes_of(matrix: Matrix) -> int:
    return matrix.rows * matrix.stride * matrix.element.size


def plain(access: Access) -> Access:
    """The simplest access of that tile: regular and constant, to an aligned matrix of its own."""
    element, (rows, cols) = access.tile.element, access.tile.stored_shape
    stride = round_up(element, cols, LINE_BYTES)
    matrix = Matrix(f"p{access.number}", element, rows, stride, access.matrix.bounds)
    return type(access)(
        access.number, access.variable, matrix, access.layout, "regular", Placement(stride)
    )

"""A matrix in a reproducer's memory: where its elements lie, and the host's loops over them."""

from dataclasses import dataclass
from textwrap import indent

from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, round_up
from .literals import cxx_type

COUNTING = "Its inputs count from 1, where the case's were random."

# Of a longer buffer, only the tile's rows and their surroundings are written and checked.
_MOST_BYTES_WATCHED_WHOLE = 1 << 22
# The most consecutive whole numbers that a type holds exactly, rounded down to a prime.
_PERIODS = {"int8": 127, "uint8": 251, "bf16": 251, "fp16": 2039, "tf32": 2039}


def counting(tile: Tile, period: int | None = None) -> str:
    """A formula in `row` and `col` for 1, 2, 3 and so on, as far as the tile's type can count."""
    position = f"row * {tile.cols} + col" if tile.rows > 1 else "col"
    period = period or _PERIODS.get(tile.element.name)
    if period is None or tile.rows * tile.cols <= period:
        return f"1 + {position}"
    return f"1 + ({position}) % {period}"


def for_each_cell(shape: tuple[int, int], *statements: str) -> str:
    rows, cols = shape
    body = indent("\n".join(statements), "  ")
    body = f" {{\n{body}\n}}" if len(statements) > 1 else f"\n{body}"
    if rows == 1:
        return f"for (int row = 0, col = 0; col < {cols}; ++col){body}"
    along_a_row = f"for (int col = 0; col < {cols}; ++col){body}"
    return f"for (int row = 0; row < {rows}; ++row)\n{indent(along_a_row, '  ')}"


def sign_check(name: str, actual: str, expected: str) -> str:
    """For a loop over the cells, since `check` takes either zero for the other."""
    signs = f"std::signbit(double({actual})), std::signbit(double({expected}))"
    return f'if ({actual} == 0) check("sign of {name}", row, col, {signs});'


@dataclass(frozen=True)
class Matrix:
    """`tile` has its type, its shape and its layout. It may be larger than any real tile."""

    name: str
    tile: Tile
    at: Placement
    is_under_test: bool  # if so, it lies among guard cells, and `at` is the kernel's arguments

    @property
    def cxx_type(self) -> str:
        return cxx_type(self.tile.element.dtype)

    @property
    def guard(self) -> str:
        """What every cell holds that is given no value."""
        return "255" if self.tile.element.dtype.kind == "u" else "-1"

    def argument(self, field: str) -> str:
        """The C++ for stride, row_index, col_index, height or width."""
        if self.is_under_test:
            return f"{self.name}_{field}"
        return str(self.at.stride if field == "stride" else 0)

    @property
    def _line(self) -> int:
        return LINE_BYTES // self.tile.element.size

    @property
    def start(self) -> int:
        """The index of the element that a call's pointer points to."""
        if not self.is_under_test:
            return 0
        guard_row = round_up(self.tile.element, self.at.stride, LINE_BYTES)
        return guard_row + self._line + self.at.misalignment // self.tile.element.size

    @property
    def _corner(self) -> int:
        return self.start + self.at.row_index * self.at.stride + self.at.col_index

    @property
    def size(self) -> int:
        rows, cols = self.tile.stored_shape
        return self._corner + rows * self.at.stride + (cols + self._line) * self.is_under_test

    @property
    def is_huge(self) -> bool:
        return self.size * self.tile.element.size > _MOST_BYTES_WATCHED_WHOLE

    def _stored_position(self, row: str, col: str) -> tuple[str, str]:
        per_word = self.tile.element.per_word
        if self.tile.layout == "col_major":
            row, col = col, row
        elif self.tile.layout == "packed":
            row, col = f"{row} / {per_word}", f"{col} * {per_word} + {row} % {per_word}"
        if self.at.row_index:
            row = f"({self.argument('row_index')} + {row})"
        if self.at.col_index:
            col = f"{self.argument('col_index')} + {col}"
        return row, col

    def cell(self, row: str = "row", col: str = "col") -> str:
        """The C++ for the element at a logical row and column of the tile."""
        row, col = self._stored_position(row, col)
        start = f"{self.start} + " if self.start else ""
        return f"{self.name}[{start}{row} * {self.argument('stride')} + {col}]"

    def inside(self, row: str = "row", col: str = "col") -> str | None:
        """The condition that a checked access reaches `cell()`, unless it reaches them all."""
        if self.at.inside(self.tile).all():
            return None
        row, col = self._stored_position(row, col)
        return f"{row} < {self.argument('height')} && {col} < {self.argument('width')}"

    def as_loaded(self, row: str, col: str) -> str:
        """The C++ for the value that a load gives an element of the tile."""
        value, inside = f"double({self.cell(row, col)})", self.inside(row, col)
        return f"({inside} ? {value} : 0)" if inside else value

    def for_each_watched(self, statement: str) -> str:
        """A loop in which `i` is the index of each element that a wrong access is likely to hit."""
        if not self.is_huge:
            return f"for (size_t i = 0; i < {self.size}; ++i) {statement}"
        rows, cols = self.tile.stored_shape
        stride = self.argument("stride")
        first = self._corner - self.at.stride - self._line
        return (
            f"for (size_t row = 0, first = {first}; row < {rows + 2}; ++row, first += {stride})\n"
            f"  for (size_t i = first; i < first + {cols + 2 * self._line}; ++i) {statement}"
        )

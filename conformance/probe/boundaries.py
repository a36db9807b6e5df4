"""The arguments that are swept, and their values on both sides of each rule's limit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..harness.accesses import Access
from ..oracle.elements import BF16, FP32
from ..oracle.layouts import Placement, Tile
from ..oracle.rules import LINE_BYTES, MAX_STRIDE_BYTES, round_up
from ..sweeps.loads_and_stores import DIRECTIONS, access_to
from ..sweeps.sweep import Sweep, tile_id

_FORMS = ("regular", "offset", "checked")
_SINGLE_ROW = Tile("accumulator", FP32, 1, 64)
_ROW_MAJOR_B = Tile("b", BF16, 16, 16, "row_major")
_USUAL_STRIDE_BYTES = 256
_USUAL_ROW_INDEX = 4  # a multiple of the elements in a word, for every type
_MAX_HEIGHT = 2**24


@dataclass(frozen=True)
class Boundary:
    """One argument is swept, and the others keep values that break no rule."""

    name: str
    title: str
    rules: tuple[str, ...]  # whose limits it crosses, under their names in pyjm's findings
    argument: str
    unit: str
    values: Sequence[int]
    place: Callable[[Tile, Placement, int], Placement]  # from the usual placement and a value
    forms: tuple[str, ...] = _FORMS
    tile: Tile | None = None  # by default, one of each use and element size
    directions: Sequence[str] = DIRECTIONS


@dataclass(frozen=True)
class Probe:
    """One load or store, at one value."""

    boundary: Boundary
    value: int
    access: Access
    at: Placement

    @property
    def id(self) -> str:
        access = self.access
        parts = self.boundary.name, access.direction, tile_id(access.tile), access.form
        return ".".join(["probe", *parts, str(self.value)])


def _usual(tile: Tile, form: str) -> Placement:
    """In the checked form, the matrix has room for the tile at every index that is swept."""
    stride = _USUAL_STRIDE_BYTES // tile.element.size
    stride = max(stride, 2 * tile.stored_shape[1])
    height = 2 * _USUAL_ROW_INDEX + tile.stored_shape[0]
    extent = (height, stride // 2) if form == "checked" else None
    return Placement(stride, 0 if form == "regular" else _USUAL_ROW_INDEX, extent=extent)


def _with_stride(tile: Tile, at: Placement, stride_bytes: int) -> Placement:
    return replace(at, stride=stride_bytes // tile.element.size)


def _with_short_stride(tile: Tile, at: Placement, stride_bytes: int) -> Placement:
    """The matrix is as wide as the tile, so that rows overlap at the same stride in any form."""
    at = _with_stride(tile, at, stride_bytes)
    return replace(at, extent=at.extent and (at.extent[0], tile.stored_shape[1]))


def _with_base(_tile: Tile, at: Placement, misalignment: int) -> Placement:
    return replace(at, misalignment=misalignment)


def _with_base_of_short_rows(tile: Tile, at: Placement, misalignment: int) -> Placement:
    return replace(_with_stride(tile, at, 80), misalignment=misalignment)


def _with_width(tile: Tile, at: Placement, width_bytes: int) -> Placement:
    assert at.extent is not None
    return replace(at, extent=(at.extent[0], width_bytes // tile.element.size))


def _with_edge_in_the_tile(tile: Tile, at: Placement, width_bytes: int) -> Placement:
    col_index = round_up(tile.element, 1, LINE_BYTES)
    return replace(_with_width(tile, at, width_bytes), col_index=col_index)


def _with_height(_tile: Tile, at: Placement, height: int) -> Placement:
    assert at.extent is not None
    return replace(at, row_index=0, extent=(height, at.extent[1]))


_PAST_A_LINE = "bytes past a multiple of 64"

BOUNDARIES = (
    Boundary(
        "stride",
        "Strides that are no multiple of 8 or of 16 bytes",
        ("stride-multiple", "pitch-multiple"),
        "stride",
        "bytes",
        (*range(256, 273), 280, 288),
        _with_stride,
    ),
    # There is no stride of 0. A message holds the pitch minus 1, so it could mean 4 GiB.
    Boundary(
        "short_stride",
        "Strides under 64 bytes, and rows that overlap",
        ("stride-min", "narrow-surface"),
        "stride",
        "bytes",
        range(8, 97, 8),
        _with_short_stride,
    ),
    Boundary(
        "long_stride",
        "Strides around 2^24 bytes",
        ("stride-max",),
        "stride",
        "bytes",
        [MAX_STRIDE_BYTES + step for step in (-64, -16, 0, 16, 64, 256)],
        _with_stride,
    ),
    Boundary(
        "base",
        "Pointers that are not aligned to 4 or to 64 bytes",
        ("base-alignment", "checked-base-alignment"),
        "pointer",
        _PAST_A_LINE,
        (0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 48, 60, 62, 63),
        _with_base,
    ),
    Boundary(
        "clipping",
        "Rows that end more than a stride of 80 bytes from the start of their line",
        ("clipping",),
        "pointer",
        _PAST_A_LINE,
        range(0, LINE_BYTES, 4),
        _with_base_of_short_rows,
        forms=("regular", "offset"),
    ),
    Boundary(
        "single_row",
        "A 1×64 accumulator that is not aligned to 64 bytes",
        ("single-row-alignment",),
        "pointer",
        _PAST_A_LINE,
        (0, 4, 8, 16, 32, 48, 60),
        _with_base,
        forms=("regular", "offset"),
        tile=_SINGLE_ROW,
    ),
    Boundary(
        "column",
        "Columns that start inside a 32-bit word",
        ("column-alignment",),
        "col_index",
        "elements",
        range(9),
        lambda _, at, index: replace(at, col_index=index),
        forms=("offset", "checked"),
    ),
    Boundary(
        "row",
        "Row indices that are no multiple of the elements in a word",
        ("row-alignment",),
        "row_index",
        "rows",
        range(6),
        lambda _, at, index: replace(at, row_index=index),
        forms=("offset", "checked"),
    ),
    Boundary(
        "width",
        "Widths that end inside a 32-bit word",
        ("width-multiple",),
        "width",
        "bytes",
        range(80, 89),
        _with_edge_in_the_tile,
        forms=("checked",),
    ),
    Boundary(
        "short_width",
        "Widths of 0, and under 64 bytes",
        ("bounds", "narrow-surface"),
        "width",
        "bytes",
        (0, 4, 8, 16, 24, 32, 48, 60, 64, 68, 80),
        _with_width,
        forms=("checked",),
    ),
    Boundary(
        "height",
        "Heights of 0, and around 2^24 rows",
        ("bounds", "tall-surface"),
        "height",
        "rows",
        (0, 1, 4, *(_MAX_HEIGHT + step for step in (-1, 0, 1, 4, 64))),
        _with_height,
        forms=("checked",),
    ),
    Boundary(
        "odd_height",
        "Heights that end between two rows of a B that a load packs into one word",
        ("checked-height-multiple",),
        "height",
        "rows",
        (1, 2, 7, 8, 15, 16),
        _with_height,
        forms=("checked",),
        tile=_ROW_MAJOR_B,
        directions=("load",),  # Intel's compiler cannot build such a store
    ),
)

RULES = tuple(dict.fromkeys(rule for boundary in BOUNDARIES for rule in boundary.rules))


def probes_of(sweep: Sweep) -> Iterator[Probe]:
    usual_tiles = [family.tiles()[0] for family in sweep.representatives()]
    for boundary in BOUNDARIES:
        tiles = filter(sweep.has, [boundary.tile] if boundary.tile else usual_tiles)
        forms = [form for form in boundary.forms if form in sweep.forms]
        for tile, form, direction in product(tiles, forms, boundary.directions):
            access = access_to(sweep, direction, tile, form)
            for value in boundary.values:
                if not boundary.unit.startswith("bytes") or value % tile.element.size == 0:
                    at = boundary.place(tile, _usual(tile, form), value)
                    yield Probe(boundary, value, access, at)

"""The restrictions on a load or a store, in Python's unbounded integers."""

from typing import NamedTuple

from .elements import WORD_BYTES, Element
from .layouts import Placement, Tile

STRIDE_MULTIPLE_BYTES = 8
MAX_STRIDE_BYTES = 2**24
LINE_BYTES = 64

# The rules that the oracle restates, under their names in pyjm's findings.
RULE_NAMES = (
    "stride-multiple",
    "stride-max",
    "stride-min",
    "base-alignment",
    "row-alignment",
    "column-alignment",
    "width-multiple",
)
# The literal rule for row_index is reported, but is not held against an access.
_WARNINGS = {"row-alignment"}


class Verdict(NamedTuple):
    is_legal: bool
    broken: set[str]

    def __str__(self) -> str:
        rules = ", ".join(sorted(self.broken)) or "nothing"
        return f"{'legal' if self.is_legal else 'illegal'}, breaking {rules}"


def verdict_on(tile: Tile, at: Placement, has_block_io: bool) -> Verdict:
    broken = broken_rules(tile, at, has_block_io)
    return Verdict(broken <= _WARNINGS, broken)


def broken_rules(tile: Tile, at: Placement, has_block_io: bool) -> set[str]:
    size, step = tile.element.size, tile.element.per_word
    row_length = tile.stored_shape[1] if at.extent is None else at.extent[1]
    holds = {
        "stride-min": at.stride >= row_length,
        "base-alignment": at.misalignment % size == 0,
        "column-alignment": tile.layout != "packed" or at.col_index % step == 0,
    }
    if has_block_io:
        holds |= {
            "stride-multiple": at.stride * size % STRIDE_MULTIPLE_BYTES == 0,
            "stride-max": at.stride * size <= MAX_STRIDE_BYTES,
            "base-alignment": at.misalignment % WORD_BYTES == 0,
            "row-alignment": at.row_index % step == 0,
            "column-alignment": at.col_index % step == 0,
            "width-multiple": at.extent is None or at.extent[1] % step == 0,
        }
    return {rule for rule, held in holds.items() if not held}


def is_single_row(tile: Tile) -> bool:
    return tile.use == "accumulator" and tile.shape == (1, 64) and tile.layout == "row_major"


def risks_clipping(tile: Tile, at: Placement) -> bool:
    """Whether a legal access is one that Intel's graphics compiler is expected to get wrong.

    It rounds the tile's address down to a line, and describes a surface one stride wide from there.
    The last columns may lie outside. A 1x64 accumulator is always given a surface one line wide.
    Other rows longer than a line go in pieces, which always fit; a 32x32 A goes in two halves.
    """
    if at.extent is not None:
        return False
    size = tile.element.size
    into_line = (at.misalignment + (at.row_index * at.stride + at.col_index) * size) % LINE_BYTES
    if is_single_row(tile):
        return into_line != 0
    row_bytes = tile.stored_shape[1] * size
    if (tile.use, tile.shape, tile.layout) == ("a", (32, 32), "row_major"):
        into_line %= row_bytes // 2
    return row_bytes <= LINE_BYTES and into_line + row_bytes > at.stride * size


def round_up(element: Element, count: int, multiple_bytes: int) -> int:
    """The smallest number of elements, from `count` on, that fills a multiple of these bytes."""
    step = max(multiple_bytes // element.size, 1)
    return -(-count // step) * step
